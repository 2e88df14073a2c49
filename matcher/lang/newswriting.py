"""Turns of phrase in news of the languages that have no folder of their own. `Wording` says what each part is for."""

from matcher.lang.base import Wording

WORDING = Wording(
    live_blogs=(
        r"^(?:vid[ée]o|видео)s? ?[.:]",
        r"^(?:en )?direct\b ?[.:-]|\b(?:en direct|en vivo|en directo|ao vivo|liveticker|na żywo|трансляция)\b",
    ),
    prospects=(
        r"\b(?:va|vont|devrai(?:en)?t|pourrai(?:en)?t|s['’]apprête|bientôt"
        r"|(?:est|sont) prévue?s?|vers une?|\w{2,}eront|sera|fera)\b",
        r"\b(?:soll|will|könnte|podría|prevé|poderá|potrebbe|będzie|będą|może|mogą|planuje|wkrótce|ma(?:ją)? \w+ć)\b",
        r"\b(?:может|могут|будет|будут|планиру[ею]т|намерена?|собира[ею]тся|пройд[её]т|состоится)\b",
    ),
    reversals=(
        r"\b(?:annul[ée]|reporté|échou|échec|renonc|abgesagt|gescheitert|scheiter|verschoben|cancelad|aplazad|fracas)",
        r"\b(?:adiad|annullat|rinviat|fallit|odwoła[nł]|fiask|zerwa|отмен[еиё]|перен[её]с|отлож|сорва|провал|опроверг)",
    ),
    successes=(r"\b(?:réussi|succès|accord trouvé|einig|erfolg|éxito|sucesso|sukces|porozumie|успе[хш]|договорил)",),
    tolls=(r"\b(?:morts|tués|tote|muertos|mortos|morti|ofiar|zabitych|zginęł|погиб|жертв)",),
    datelines=(r"^[A-ZÀ-Ý][A-ZÀ-Ý'’\d /-]{3,30}(?: [-–—]|\.) (?=[A-ZÀ-Ý«\"])",),
    abbreviations=(
        "ul|al|m\\.in|im|św|ok|prof|gen|Mme|ул|им|св|ст",
        "p?por|asp|sierż|(?:nad|pod)?kom|(?:pod)?insp|bryg|p?płk|mł|mec|woj|pow|godz|proc|tys|ang",
    ),
    refers_back=(
        r"Ce(?:tte|s)? (?!\d|\w+di\b|dimanche|matin|soir|week|nuit|semaine|année)",
        r"(?:Il(?! y a| faut)|Ils|Elles?|Mais|Cela|Celui|Celle|Ce dernier|Et|Aber|Doch|Er|Pero)\b",
        r"(?:Ale|Jednak|Jego|Jej|Ich|Z kolei|Jak dodała?|\w+[aiy]ła?(?=, że| też| również))\b",
        r"(?:Pourtant|Toutefois|Cependant|Ainsi|Dlatego|Natomiast|Tymczasem|Ponadto|(?:O t|T)yle|Поэтому|Кроме того)\b",
        r"(?:Он[аи]?|Его|Е[её]|Их|Но|Однако|Это|Так|Также|При этом|Об этом|По (?:его|е[её]|их))\b",
    ),
    furniture=(
        r"\b(?:Découvrez|Retrouvez|Suivez|Abonnez|Regardez|Lire (?:aussi|la suite)|Voici|ANNONCES|Toute l['’]actu)\b",
        r"\b(?:[Oo]n (?:vous|fait le point)|Lesen Sie|Weiterlesen|Leer más|Leia (?:mais|também)|Leggi anche)\b",
        r"\b(?:Czytaj|Zobacz(?:cie)?|Sprawdź|Śledź|Zapraszamy|[Rr]elacjonujemy|Oto|Pokazujemy|Przedstawiamy"
        r"|Poznaj|[Rr]elacj[aię] (?:\w+ )?na żywo)\b",
        r"\b(?:Читайте|Смотрите|Подробнее|Подробности|Подписывайтесь|Узнайте|Рассказываем|в (?:нашем )?материале)\b",
        r"\b(?:podinsp|sierż|nadkom|prof|Mme)\.$",  # a feed cut it at what looked like its end
        r"\b(?:Foto|Fot|Фото) ?[:.]",
        r"[:,] (?:découvrez|retrouvez|suivez|voici)\b|— (?:трансляция|видео|фото)\.$|^(?:Разбор|Обзор|Трансляция) ",
        r"\b(?:Sprawd[zd]\w+my|Wyjaśniamy|Podpowiadamy|Publikujemy|Przypominamy|warto wiedzieć|czytelników)\b",
        r"^[^«\"“]*\b(?:[Vv]ous|[Vv]otre|[Vv]os|Nous|[Мм]ы|[Вв]ы|[Вв]ам)\b(?!.*(?:[»\"”]|, [-–—] ))",
    ),
    outlets=(
        r"(?i:\b(?:actualités?|actu|journal|zeitung|diario|gazeta|новости|журнал|газета)\b)|^L[ea] [A-Z]",
        r"^(?:Eurosport|Foot|Transferts|Cyclisme)$",
    ),
)
