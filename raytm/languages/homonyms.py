"""Words with several senses, which other languages call by different words. A model listed them."""

from raytm.languages.language import Language
from raytm.languages.morphology.endings import words

_ENGLISH = words("""
    abstract access account act action address admission advance affair agency agent aid air alarm
    anchor angle appeal appearance appendix application appointment approach arch area argument arm
    arrest article assembly asset assignment association atmosphere attachment attack attendance
    audience authority back background bag balance ball band bank bar bark base basin bat batch bath
    battery bay beam bear bearing beat bed bell belt bench benefit bid bill bin binding bit blade
    block blow board body bolt bond book boom boot border bottom bow bowl box brace bracket branch
    brand breach break bridge brief brush buffer bug bulb bullet bureau burn bus business button
    cabinet cable calculus calf call camp campaign can canal cap capacity capital card care carriage
    carrier case cast catch cause cell chain chair challenge chamber chance change channel chapter
    character charge chart check chest chip circle circuit circulation claim class clause clearance
    client clip close cloud club cluster coach coast coat code cold collar collection colon column
    command commission commitment company compensation complaint complex composition compound
    concentration concern condition conduct conductor connection console constitution consultation
    consumption contact content contract contraction control convention conversion conviction copy
    cord core corner correspondence count counter country course court cover coverage crack craft
    crane crash credit crop cross crown culture cup cure current curve custom cut cycle damage dash
    date deal deck decline default defence defense degree delivery demand demonstration department
    deposit depression design desk development device digit direction director directory disc
    discharge discipline disk disorder display disposal distribution division dock domain draft
    drain draw drawing dress dressing drill drive driver drop drug drum duty edge effect element end
    engagement engine entry equity establishment estate even event evidence examination exchange
    execution exercise exhaust exit experience exposure expression extension face facility factor
    faculty failure fair fall fan fashion fast fat fault feature feed feeling fence field figure
    file film fine finish fire firm fit fix flag flash flat flight float floor flow flush fly focus
    fold foot force fork form formula fortune foundation fraction frame front function fund future
    gain game gap gas gate gear general gift glass goal good grade grain grant grave grid ground
    group growth guard guide gum hall hand handle head heading hearing heat history hit hold home
    hood hook horn host hub image impression incidence index indication infusion injection input
    instance institution instruction instrument intake interest interview introduction iris iron
    issue item jam job joint journal judgment key kind label labor labour land landscape lap lapse
    launch layer lead leader leaf league leave lecture left leg legend lens letter level liability
    library licence license lie lift light line link liquid load lock log loop loss lot mail major
    management manual map margin mark marker mass master mat match material matter maturity mean
    measure medicine medium meeting member memory menu meter mine minor minute mission mode model
    mold mole monitor motion mould mount mouse mouth move movement nail nature negative net network
    node note notice novel number nurse nut object occupation odds offence offense office officer
    opening operation operator option order organ outlet outline output pace pack package pad page
    palm pane panel paper park part party pass passage paste patch path patient pattern pen penalty
    performance period permit picture piece pile pilot pin pipe pit pitch place plain plan plane
    plant plate platform play player plot plug pocket point pole policy poll pool port portrait
    position post pot pound power practice premium prescription presence present presentation press
    pressure principal print probe procedure proceeding process produce program programme prompt
    proof property prospect protocol provision pulse pump punch pupil push quarter query race rack
    radius rail raise range rank rash rate rating ray reach reaction reading reason reception record
    recovery reference reflection register relation relative release relief remote report
    representation reservation reserve resident resistance resolution response rest result return
    review revolution ribbon right ring rise rock roll room root round route routine row rule ruler
    run safe sale sample save saving scale scan scene schedule scheme school scope score scratch
    screen screening script scroll seal season seat section security seed seizure sense sentence
    series server service session set setting settlement shade shadow shaft shape share shed sheet
    shell shift shock shoot shot show shower side sight sign signature sink sinus site size skin
    slice slide slip slot snap socket sole solution sort sound source space span speaker speech
    spell spine spirit split spot spread spring square stable stack staff stage stain stake stall
    stamp stand standard star state statement station status stay stem step stick stock stone stool
    stop store story strain stream strength stress stretch strike string strip stroke study style
    subject submission subscription suit suite supply support surgery survey suspension swing switch
    tab table tablet tag tail tank tap tape target taste temple tension term terminal test theme
    thread ticket tick tie tile time tip tissue title toast token toll tone tongue top touch tour
    trace track tract trade traffic trailer train training transaction transfer transmission
    transplant trap tray treat treatment tree trial trigger trip trunk trust tube turn turnover type
    union unit value valve variety vault vehicle vessel vice view vision visit voice volume wake
    wall ward warrant wash waste watch wave way wear web weight well wheel will wind wing wire
    withdrawal wizard work wound wrap yard yield
""")


def is_homonym(term: str, language: Language) -> bool | None:
    """None for a word of a language with no list. A phrase's words settle each other's senses."""
    if " " in term:
        return False
    return term.lower() in _ENGLISH if language.code == "en" else None
