"""How publishers label a correction, and how they negate, in many languages at once."""

# A label stands at a headline's start or end. The words are spelled as they are published.
LABELS = """corrected correction corrects corrige corregido corregida corrección rectificación correção corrigido
    corrigé rectificatif correctif korrektur korrigiert berichtigung richtigstellung correzione corretto rettifica
    correctie rectificatie gecorrigeerd korekta sprostowanie oprava ispravak ispravka popravek helyesbítés
    helyreigazítás corecție erată rättelse rättad rettelse rettet korjaus oikaisu düzeltme ralat koreksi διόρθωση
    исправлено исправление поправка уточнение виправлено виправлення корекция تصحيح اصلاحیه תיקון
    更正 勘误 订正 訂正 정정""".split()

# Words that are common with another meaning in some language are left out.
NEGATIONS = """not no never cannot nicht kein keine keinen nie niet geen pas jamais non mai nunca não nao nu nem ne
    nije ikke inte ej ei değil tidak tak bukan không δεν не нет ні لا لم لن ليس לא नहीं""".split()
# These count inside a word too.
NEGATING_PARTS = ("n't", "n’t", "不", "未", "没", "沒", "并非", "並非", "ない", "ません", "せず", "않", "ไม่")
