"""English wording of sites' notices, headlines, datelines and sections. `Wording` says what each part is for."""

from matcher.lang.base import Wording

_SITE_CUES = (
    r"(?:enable|turn on|disable|allow|accept|reject|requires?) (?:all |your |any )?(?:javascript|js\b|cookies|ad ?bl)",
    r"javascript (?:is|must be) (?:disabled|required|not|enabled|turned)|(?:accept|reject) all\b",
    r"(?:we|our partners|this (?:web)?site) (?:\w+ ){0,4}cookies|we and our (?:\w+ ){0,2}(?:partners|vendors)",
    r"we (?:value|care about|respect) your privacy",
    r"by (?:clicking|continuing|selecting)\b.{0,80}\byou (?:agree|con|acc)",
    r"your (?:\w+ )?(?:browser|consent|ip\b|request|connection|privacy (?:choices|settings)|preferences|ad ?block)",
    r"(?:manage|change|withdraw) (?:your |privacy |cookie )*(?:settings|preferences|choices|options|consent)",
    r"you(?: are|'re| were) (?:not )?(?:a )?(?:real person|human|robot|bot)\b|i(?:'m| am) not a robot",
    r"(?:complet|solv)\w+ the (?:\w+ )?(?:captcha|check|challenge|action|puzzle) ?(?:below|to (?:con|acc|pro)|$)",
    r"press (?:&|and) hold|(?:click|tick|check) the box below|you will be redirected|may take a few seconds",
    r"(?:unusual|suspicious|automated) (?:traffic|activity|requests) from your|ray id\b|security by cloudflare",
    r"incident id\b|request blocked|you are seeing this because|you are attempting to access|check back (?:soon|later)",
    r"security service to protect|site connection is secure|you (?:have been|were|are) blocked",
    r"you do(?:n't| not) have (?:permission|access) to (?:access|view|this)|requested (?:url|page|resource)",
    r"(?:page|article) (?:that )?you(?: are|'re| were| have)? (?:looking|request|tr)|page not found",
    r"(?:this (?:article|content|story|(?:web)?site)|th(?:is|e) page) (?:\w+(?:'t)? ){1,4}"
    r"(?:found|exists?|removed|deleted|moved|unavailable|available)\b",
    r"(?:un|not |n't )available in your (?:region|country|location)",
    r"(?:return|go back|go) to (?:the|our) home ?page",
    r"(?:subscribe|sign in|log ?in|register)(?: now| today)? to (?:continue|read|keep|unlock|view)",
    r"subscribers only|already (?:a subscriber|have an account)|subscribe (?:now|today) for|have javascript enabled",
    r"you(?:'ve| have)(?: now)? (?:read|reached|used) (?:all |the |your |of )+(?:max|limit|free|month|\d)",
    r"(?:log|sign) ?in (?:or (?:create|register|subscribe)|(?:using|with) your)|we ask for your permission",
)

WORDING = Wording(
    closing_notices=(
        r"subscribe (?:now|today|to (?:continue|read|unlock|keep|get))|subscribers only",
        r"already (?:a (?:subscriber|member\?)|have an account)",
        r"(?:only|exclusively|reserved) (?:available )?(?:to|for) (?:our )?(?:pa\w+ )?(?:subscribers|members)",
        r"(?:sign|log) ?in to (?:continue|read)|to (?:continue|keep) reading|free article"
        r"|unlimited (?:digital )?access",
        r"page (?:not found|you (?:are|were|requested)|you're)|404 (?:error|not found)|error 404|access denied",
        r"enable (?:javascript|cookies)|\[\+\d+ chars\]",
    ),
    placeholders=(
        r"(?:th(?:is|e) )?(?:(?:full )?(?:article|content|post|story|item|text|description|summary|message|video) )?"
        r"(?:(?:is|was|has(?: been)?) )?"
        r"(?:removed|deleted|withdrawn|redacted|expired|unavailable|(?:not|no longer) available)"
        r"(?: (?:by|at) (?:the )?(?:author|publisher|user|moderators?|\w+ request))?",
        r"no (?:content|description|summary|text)(?: (?:is )?(?:available|provided|found))?|undefined|object object",
        r"(?:(?:this|the|full|article|content|text|field|story|is) )*(?:only available"
        r"|available(?: only)?|not available"
        r"|not included|reserved) (?:in|on|to|for|with) [\w ]{0,50}(?:plans?|tiers?|subscri\w+"
        r"|users|members)(?: only)?",
        r"(?:please )?upgrade (?:your|to|subscription) [\w ]{0,30}\b(?:plan|account|subscription"
        r"|premium|pro)\b[\w ]{0,50}",
        r"(?:(?:please|click|tap|here|to) )*(?:read|continue reading|view|see)"
        r"(?: (?:the|this|full|original|more|article|story|post|here))+|continue reading|loading",
        r"(?:unable|failed) to (?:retrieve|extract|fetch|load) (?:the |full |text |article )*(?:content|text|article)",
        r"(?:premium|paid|subscriber|members?)(?: only)? (?:content|article)|requires? an? (?:paid|premium) \w+",
    ),
    page_titles=(
        r"(?:just a (?:moment|second|sec)|one moment|one more step|please wait|hold on|loading"
        r"|redirecting)(?: please)?",
        r"attention required|access (?:to this page has been )?(?:denied|blocked|restricted)"
        r"|request (?:blocked|rejected)",
        r"(?:are you|(?:please )?verify(?:ing)? (?:that )?you are) (?:a )?(?:robot|human|bot)|robot or human",
        r"(?:\w+ )?(?:robot|bot|security|human|browser) (?:check(?:point)?|verification"
        r"|challenge)(?: required)?|captcha",
        r"checking your browser.*|pardon our interruption|before you continue.*|ddos guard|verification required",
        r"rate limit exceeded",
        r"(?:error )?(?:the )?request (?:unsuccessful|could not be satisfied)",
        r"(?:451 )?unavailable (?:due to|for) legal reasons",
        r"(?:oops |sorry )?(?:something went wrong|(?:th\w+ )?page (?:can t|cannot|could not) be found)",
        r"(?:(?:web)?site (?:is )?)?(?:under|down for) maintenance|making sure you re not a \w*bot|.* family of brands",
        r"(?:error )?(?:[45]\d\d )?(?:error|forbidden|(?:page |file |article )?not found|bad gateway|gateway time ?out"
        r"|unauthorized|service (?:temporarily )?unavailable|internal server error"
        r"|too many requests)(?: [45]\d\d)?|40[34]",
        r"your privacy(?: choices)?|(?:cookie|privacy) (?:consent|settings|notice|preferences)|client challenge",
        r"(?:sign|log) ?in(?: required)?|subscribe to read|javascript is not available|page unavailable",
    ),
    site_cues=(rf"\b(?:{'|'.join(_SITE_CUES)})",),
    addresses_visitor=(r"\b(?:your?|please)\b",),
    reported_speech=(r"\b(?:said|says|told|according to)\b",),
    bait=(
        r"(?:^|: )(?:why|how|what|who|here['’]s|this|these|watch|video|photos?|opinion|analysis|explainer|review)\b",
        r"\b(?:you|your|we|my|shocking|stunning|slams?|takeaways|need to know|in pictures|explained|how to"
        r"|key (?:moments|events))\b|^I\b",
    ),
    live_blogs=(r"\blive(?: updates?\b| blog\b|:|$)|as it happened|\blatest:|\bpodcast\b",),
    milestones=(
        r"\b(?:sentenced|convicted|acquitted|guilty|verdict|charged|indicted|arrested|sues|fined|executed|announces?"
        r"|declares?|agrees?|signs|passes|approves?|elected|wins|resigns|sacked|dies|dead|killed|confirms?"
        r"|launch(?:es|ed)|ends|bankruptcy)\b",
        r"\b(?:detained|freed|uph(?:olds|eld)|impeach(?:es|ed)|fired|banned|apologi[sz]es|acquires|lays off)\b",
    ),
    prospects=(
        r"\b(?:will|won['’]t|may|might|could|awaits?|missing|nears?|looms?|braces?|propos(?:ed|es)|on (?:the )?brink"
        r"|(?:set|due|poised|slated|expected|likely|about|plans?|moves?|seeks?|prepares?|threatens?|vows?) to"
        r"|to (?:be|vote|meet|visit|appear|announce|decide|begin|start|face|hold|launch|return|testify|march"
        r"|rally|attend|host|step down|unveil))\b",
    ),
    reversals=(
        r"\b(?:fail(?:s|ed)?|collapsed?s?|br(?:eaks?|oke) down|f[ae]lls? (?:through|apart)|call(?:s|ed) off|cancel\w*"
        r"|postpon\w+|scrap(?:s|ped)|abandon\w*|overturn\w*|revers(?:es|ed)|reinstat\w+|rehired?s?|u-turn"
        r"|withdr[ae]w[sn]?|reject(?:s|ed)|veto(?:es|ed)|ousted|acquitted|avert(?:s|ed)|found (?:alive|dead|safe))\b",
    ),
    successes=(
        r"\b(?:succe\w+|agree[sd]?|(?:reach|strike|struck)\w* (?:an? )?deal|resume[sd]|pass(?:es|ed)|approve[sd])\b",
    ),
    tolls=(r"\b(?:dead|deaths?|die[sd]?|kill(?:s|ed|ing)?|toll)\b",),
    outlets=(
        r"(?:News|Times|Post|Journal|Tribune|Herald|Chronicle|Gazette|Observer|Courier|Telegraph|Guardian|Dispatch"
        r"|Examiner|Ledger|Mercury|Sentinel|Inquirer|Enquirer|Advertiser|Daily|Weekly|Magazine|Online|Radio|Press|TV"
        r"|NEWS|Today|TODAY|Sports?|Finance|Business|Insider|Review|Star|Sun|Mail|Express|Standard|Independent|Globe"
        r"|Wire|Media|Network|Yahoo|Reuters|Bloomberg|Forbes|Fortune|Axios|Politico|POLITICO|Newsweek|Al Jazeera"
        r"|Variety|YouTube|ESPN|[CM]S?NBC|ABC|BBC|CBS|CNN|NBC|FOX|NPR|PBS|WSJ|AFP|\bAP|\b[KW][A-Z]{3})(?![a-z])",
        r"^The (?!White House|Kremlin|Pentagon)|\w\.[A-Za-z]{2,4}\b|\bnews\b",
        r"(?i:^(?:video|watch|podcast|cartoon|photos|in pictures|(?:\w+ )*live(?: updates)?)$)",
    ),
    subject_labels=(r"\S+ News:",),  # as in "Ukraine News:"
    datelines=(
        # With the byline that was run into it. Looking ahead for the bracket spares most sentences the search.
        r"^(?=[^)]*\)).{0,160}?\b[A-Z]{3,}[\w., ]{0,24}\( ?[A-Z]\w+ ?\) ?(?:—|–|--?) ",
        r"^[A-Z][A-Za-z.,' ]{2,40}(?:\([\w-]+\))? ?(?:—|–|--|- ) ?",
        r"^[A-Z]{4,}(?:[ /][A-Z]{2,}){0,3}(?:, [A-Z][\w. ]{2,20})?: (?=[A-Z])",
    ),
    refers_back=(
        r"(?:He|She|They|It|His|Her|Their|Its|Th[ae]t|Th[eo]se|This(?! (?:week|year|month))|Such|But|And|Yet|So)\b",
        r"(?:However|Instead|Meanwhile|Also|Still|More \w+ly|Then|Now|Both|.{0,30} of them)\b",
        r"(?:Another|A (?:second|third)|The (?:photo|picture|video))\b",
    ),
    furniture=(
        r"^(?:Welcome (?:back|to)|Good (?:morning|afternoon|evening)|Hello|Happy \w+day|Plus\b|Also in t"
        r"|Here(?:['’]s| is| are)"
        r"|(?:Watch|Listen|Follow|Read|See|Find out|Get|Join|Catch up|Check out|Click|Subscribe|Stay|Let['’]s)\b"
        r"|(?:Presented|Sponsored) by|Editor['’]s note|(?:Rolling|Live) coverage|This (?:live ?)?blog|WATCH|READ)",
        r"\b(?:[Ss]ign up (?:for|here|to)|(?:our|this|free|today['’]s|daily) (?:\w+ )?newsletter|your inbox|Get our"
        r"|Continue reading|Read (?:[Mm]ore|Full)|[Cc]lick here|All rights reserved|appeared first on"
        r"|The Big Story|the main developments"
        r"|(?:latest|live) (?:news )?updates|Getty Images|reports for [A-Z]+|contributed (?:to this|reporting))\b",
        r"\b(?:looks? (?:back )?at (?:the|how|why|what)|joins .{3,60} to discuss|explains (?:how|why|what))\b",
        r"\bGood (?:morning|evening)\.$",
        r"\b[A-Z]{3}(?: News)?['’]s? [A-Z]\w+ [A-Z][\w-]+ (?:talks|speaks|asks|reports|explains|has (?:more|the))\b",
        r"\b(?:Mrs?|Ms|Dr|Prof|Sen|Rep|Gov|Gen|Lt|Col|Sgt|Capt)\.$",  # a feed cut it at what looked like its end
        r"\b(?:Image|Photo(?:graph)?|Illustration|Screenshot|Credit)(?::| by\b| credit| [Ii]llustration)|More »",
        # Other languages have "we", "my" and "I" too, so the sentence must have another English word.
        r"^(?=.*\b(?:[Tt]he|[Tt]h(?:is|at)|and|of|is|are|for|with|will|can|have|[Yy]our?)\b)"
        r"[^\"“‘']*\b(?:[Yy]ou|[Yy]our|(?<!War )I(?= [a-z]|['’])|[Ww]e|[Oo]ur|[Mm]y)\b(?!.*\b(?:said|says|told)\b)",
    ),
    captions=(
        r"^ ?\| ",
        # "(R)" is more often a party.
        r"\((?:[LC]|left|right|cent(?:re|er)|pictured[\w ]*)\)|\bFILE(?: PHOTO)? ?[-:]|\((?:AP )?Photo\b",
    ),
    run_ins=(
        r"[a-z\d’'”?] (?=(?:The|An?|In|On|At|As|It|If|When|After|There|For|More|Two|Three) (?:[a-z]|US\b|UK\b|EU\b))",
        r"\b(?:latest|live) (?:news )?updates (?=[A-Z])|\bdaily news podcast (?=[A-Z])|\bGetty Images (?=[A-Z])",
    ),
    teasers=(r"Continue reading\.\.\.\s*$",),
    site_hints=(
        *"you please sorry cookie javascript privacy page subscri available exist removed deleted robot".split(),
        *("captcha", "not found", "be found", "cloudflare", "this server", "incident id", "browser", "try again"),
    ),
    numbers=tuple("two three four five six seven eight nine ten eleven twelve".split()),
    site_words="""accept access account address advertising ads agree allow analytics automated blocked bot box
        browser button captcha challenge check checking choices click complete confirm connection consent
        content continue cookies data decline detected device disable enable error experience human
        identifiers improve information ip javascript link load log measure moment network page partners
        personal please policy preferences privacy proceed protect prove purposes puzzle reading
        redirected refresh reject reload request robot seconds security select services settings sign site
        store subscribe technologies tracking traffic try unusual use vendors verify visitor vpn wait
        website administrator gateway location maintenance manage nginx required search server""",
    sections={
        "politics": "political, government, elections, us politics, uk politics",
        "world": "international, foreign, global",
        "society": "crime, local",
        "finance": "business, economy, economics, markets, money, stocks, companies",
        "property": "realty, real estate, housing",
        "technology": "tech, sci tech, science technology, science and technology, it",
        "science": "",
        "environment": "climate",
        "sport": "sports, football, soccer, basketball, tennis, cricket",
        "entertainment": "showbiz, celebrity, film, movies, music, tv",
        "culture": "arts, books",
        "games": "game, gaming",
        "education": "schools",
        "health": "medicine",
        "lifestyle": "life and style, lifeandstyle",
        "opinion": "comment, editorial",
    },
    no_section=("news", "general", "uncategorized", "uncategorised", "top stories"),
    section_suffixes=(" news",),
)
