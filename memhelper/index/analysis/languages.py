"""Lists stop words and irregular forms, and guesses a text's language. All words are in lower case, without accents."""

import re
from collections.abc import Set

ENGLISH = "en"

_STOP_WORDS = {
    "en": """a about above after again against all also am an and any are as at be because been before being below
        between both but by can cannot could did do does doing down during each few for from further had has have having
        he her here hers herself him himself his how i if in into is it its itself just many me might more most much
        must my myself no nor not of off on once only or other our ours out over own please same shall she should so
        some such than that the their theirs them then there these they this those through to too under until up us very
        was we were what when where which while who whom whose why will with would you your yours""",
    "de": """aber alle als also am an auch auf aus bei bin bis bist bitte da damit dann das dass dein dem den denn der
        des dich die dies diese diesem diesen dieser dieses dir doch du durch ein eine einem einen einer eines er es fur
        gegen gibt hab habe haben hat hatte hier ich ihm ihn ihr ihre im in ins ist ja jede jeden jeder kann kein keine
        konnen man mein meine mich mir mit muss mussen nach nicht noch nur ob oder ohne schon sehr sein seine seit sich
        sie sind so soll uber um und uns unser unsere unter vom von vor wann war waren warum was weil welche welchen
        welcher welches wenn wer werden wie will wir wird wo wurde wurden zu zum zur""",
    "fr": """a ai au aussi aux avec avez avons c ce ces cet cette chez combien comme comment d dans de des donc dont du
        elle elles en est et etait etre eux il ils j je l la le les leur leurs lui m ma mais me mes moi mon n ne nos
        notre nous on ont ou par pas peut plus pour pourquoi qu quand que quel quelle quelles quels qui quoi s sa sans
        se ses si son sont sous suis sur t ta te tes toi ton tous tout tres tu un une vos votre vous y""",
    "es": """a al como con cual cuales cuando cuanto de del desde donde e el ella ellos en entre era es esa ese eso esta
        estan este esto estos fue ha han hasta hay la las le les lo los mas me mi mis muy ni no nos nuestra nuestro o
        para pero por porque que quien se ser si sin sobre son su sus tambien te tiene todo todos tu un una unas unos y
        ya yo""",
    "it": """a ad agli ai al alla alle anche c che chi ci come con cosa cui d da dal dalla degli dei del dell della
        delle di dove e ed era essere gli ha hanno ho i il in io l la le lei lo loro lui ma mi mia mio ne nei nel nell
        nella noi non nostro o ogni per perche piu qual quale quali quando quanto quello questa questo se si sono su sua
        sul sulla suo ti tra tu un una uno""",
    "pt": """a ao aos as com como da das de do dos e ela ele eles em entre era essa esse esta estao este eu foi ha isso
        isto ja mais mas me meu minha muito na nao nas no nos nossa nosso num numa o onde os ou para pela pelo por
        porque quais qual quando que quem sao se sem ser seu sobre sua tambem tem um uma voce""",
    "nl": """aan al als ben bij dan dat de deze die dit door dus een en er geen had heb hebben heeft hem het hij hoe hun
        ik in is je kan maar me met mij mijn moet na naar niet nog of om ons onze ook op over te tot u uit van voor waar
        waarom wanneer was wat we welke werd wie wij worden wordt zal ze zich zij zijn zo""",
    "sv": """alla ar att av blir da de dem den denna det detta dig din du efter eller en ett for fran ha hade han har
        hon hur i inte jag kan man med men mig min mitt nar ni nu och om oss pa sa sig sin ska som till under upp ut vad
        var vara varfor vem vi vid vilka vilken""",
    "ru": """а без бы был была были было быть в вам вас во вот все вы где да для до его ее если есть же за и из или им
        их к как какая какие какои когда кто ли мне мои мы на нас наш не нет но о об он она они оно от по почему при с
        со так там то только ты у уже чем что чтобы эта эти это этот я""",
}
STOP_WORDS = {language: frozenset(words.split()) for language, words in _STOP_WORDS.items()}
ANY_STOP_WORD = frozenset[str]().union(*STOP_WORDS.values())

QUESTION_WORDS = frozenset("how what when where which who why".split())

# Stop words of one language that carry meaning in another, so they prove nothing about a text's language.
LOOKALIKES = frozenset(
    """a ad ai al alle an ar as au aux av ben bin but c chi ci com come comment con d da dan de del dell den des di
    die din do dont door dos du e ed el em en er era es et ha han hat hay hem her ho hon i il im in ins io j ja l la las
    lo los m ma man mas me med men met mi mia min mit n na nas ne ni no non nos not nu num o ob om on op or os oss pa
    par para per plus pour s sa sans se sem ser si sig sin so son su such sur t ta te these ti till ton tot tu u um un
    uno ut var vi vid vos war wat y ya yo""".split()  # noqa: SIM905
)
# The stop words that do speak for their language.
_TELLING = {language: words - LOOKALIKES - STOP_WORDS[ENGLISH] for language, words in STOP_WORDS.items()}
_ALSO_FOREIGN = {"also", "am", "for", "had", "is", "of", "over", "under", "was", "we", "will"}
_TELLING[ENGLISH] = STOP_WORDS[ENGLISH] - LOOKALIKES - _ALSO_FOREIGN
_TELLING_OTHERS = frozenset[str]().union(*(words for language, words in _TELLING.items() if language != ENGLISH))
_ARTICLES = {
    "de": "die den des im ins hat war man mit",
    "fr": "la de du des en et un au aux pour par sur",
    "es": "el la los las de del en un con para es y",
    "it": "il la di del un con per non",
    "pt": "o os de da em um com para na",
    "nl": "de en op met te",
}
_LETTERS = {"de": "äöüß", "es": "ñ¿¡", "pt": "ãõ", "sv": "å", "fr": "éèêçœ"}

_IRREGULAR = """become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children, choose chose chosen, come came, draw drew drawn, drink drank drunk,
    drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown,
    foot feet, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go goes gone went,
    grow grew grown, hear heard, hide hid hidden, hold held, index indices, keep kept, know knew known, lose lost,
    make made, man men, mean meant, meet met, mouse mice, pay paid, ride rode ridden, run ran, say said, see saw seen,
    sell sold, send sent, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood, swim swam,
    take took taken, teach taught, tell told, think thought, throw threw thrown, tooth teeth, wear wore worn, win won,
    woman women, write wrote written"""
BASE_FORMS = {form: forms[0] for forms in map(str.split, _IRREGULAR.split(",")) for form in forms[1:]}


def language_of_question(words: Set[str]) -> str | None:
    """Return the language of a question, or None if its words do not show it."""
    language = _language_by_stop_words(words)
    if language is None or language == ENGLISH:
        return language
    # One foreign stop word proves nothing: it may be what is asked for, as SES, Uber or van.
    if len(STOP_WORDS[language] & words) > 1:
        return language
    return None


def language_of(text: str, words: Set[str]) -> str:
    """Guess an entry's language: by its stop words, else by its articles or letters, else English."""
    language = _language_by_stop_words(words)
    if language and not _rests_on_a_name(language, text, words):
        return language
    if not LOOKALIKES.isdisjoint(words):
        articles = {language: len(words & set(some.split())) for language, some in _ARTICLES.items()}
        if max(articles.values()) > 1 + len(STOP_WORDS[ENGLISH] & words):
            return max(articles, key=lambda language: articles[language])
    if text.isascii() or not STOP_WORDS[ENGLISH].isdisjoint(words):
        return ENGLISH
    lowered = text.lower()
    for language, letters in _LETTERS.items():
        if any(letter in lowered for letter in letters):
            return language
    return ENGLISH


def _language_by_stop_words(words: Set[str]) -> str | None:
    """Return the language that has most of its stop words here, among those that at least one word speaks for."""
    if _TELLING_OTHERS.isdisjoint(words):
        return None if _TELLING[ENGLISH].isdisjoint(words) else ENGLISH
    likely = [language for language, telling in _TELLING.items() if not telling.isdisjoint(words)]
    return max(likely, key=lambda language: len(STOP_WORDS[language] & words) + len(_TELLING[language] & words))


def _rests_on_a_name(language: str, text: str, words: Set[str]) -> bool:
    """Whether the only sign of a foreign language is one stop word with a capital, which may be a name."""
    if language == ENGLISH or not text.isascii():
        return False
    first, *others = STOP_WORDS[language] & words
    return not others and not re.search(rf"\b{first}\b", text)
