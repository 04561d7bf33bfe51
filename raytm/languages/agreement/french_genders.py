"""The gender of a French noun, where its ending or a short list gives it."""

import re

from raytm.languages.morphology.endings import words

# Only the endings whose exceptions are few enough to list.
_FEMININE = re.compile(
    """.*(?: [tsx]ion | aison | sson | çon | té | tié | [ae]nce | ure | ie | ée | ette | elle | ille
    | ine | ise | [aeio]u?sse | ose | ite | ade | ude | ière | [ae]nte | [eo]nne | [ou]che | rice
    | use | èse | ase | ive | [aeo]nde | ffe | otte )""",
    re.X,
)
_MASCULINE = re.compile(
    """.*(?: age | [ai]sme | ème | [oô]me | amme | ège | acle | gène | scope | mètre | phone | cide
    | [aei]u | ou | [^u]r | [^e]ur | [^o]n | [^is]on | [bcdfgklmpstz] )""",
    re.X,
)
# The exceptions, and common nouns whose ending does not tell.
_FEMININE_WORDS = words("""
    affaire affiche alerte ampleur ampoule analyse ancre annonce apostrophe arme arête astuce
    atmosphère attaque atteinte autoroute avalanche averse bague balle banane banlieue banque barbe
    barre bibliothèque bombe boucle bourse boutique boîte branche brebis bulle cabane cage campagne
    capitale capsule caractéristique carte cataracte catastrophe cellule centrale chair chaleur
    chambre charge chaîne chute cible cicatrice clavicule clef clientèle clinique cloison clé
    cohorte collecte colère commune console contrainte controverse corde cote couleur cour courbe
    course coutume croix crème cuiller côte danse date dengue dent dialyse dispute diète dot douceur
    douleur drogue dynamique décharge décimale découpe découverte défense démarche eau ellipse
    empreinte enquête entrevue enveloppe erreur espèce face faim fatigue faute faveur femme fenêtre
    ferme fiche file fin firme fistule fièvre flamme fleur flèche foi fois fonte force forme formule
    fortune forêt foule fête gamme gare garnison glace gorge goutte grammaire grandeur grippe
    grosseur grève guerre guérison gélule hanche hauteur histoire honte horloge humeur hygiène
    hypothèque icône image infobulle interface issue jambe justice lacune lame lampe langue largeur
    lenteur lettre ligne ligue liste logique loi longueur lourdeur lueur lune lutte main majuscule
    marche marge marque membrane menace mer minute molécule montagne montre mort moustiquaire
    musique mère médiane méthode nage nef neige niche noix norme note notice nuit oasis odeur offre
    ombre opinion page paire paix panne paroi parole part particule peau perte peste peur pierre
    pile pilule piste pièce place plage plainte planche planète plaque plateforme plume plupart
    pointe police politique pomme pompe porte poudre pratique preuve prime prison profondeur
    prostate province puce pyramide pâleur période queue race rage raideur rate recherche rechute
    religion rencontre requête ressource revue rigueur robe roue rougeole rougeur route rubrique
    rubéole rue rumeur règle récompense réforme région réponse république réserve réunion salle
    sauvegarde saveur scène seringue soif somme sorte source souris sphère spirale star statistique
    statue sueur surcharge surface survenue syntaxe syphilis sœur table tache taxe technique teinte
    tempête teneur tenue terre thyroïde tige toile toux trace trahison trajectoire trame tranche
    tribu tumeur tâche tête union valeur valve vapeur variable vente vertu victime victoire vigueur
    virgule vis voix vue vésicule zone école épaisseur époque épreuve équipe étape étoile île œuvre
""")
_MASCULINE_WORDS = words("""
    acte algorithme angle antagoniste antibiotique antidote apogée appendice arbre arrière arrêté
    article astérisque axe bacille basson bastion bogue bromure buisson bénéfice cadre caleçon
    calque capitaine caractère carbone casque catalogue cation centre cercle chancre chapitre
    chiffre chlorure chèque cimetière clone code comité commentaire commerce complexe composite
    compte comté contexte contraste contrôle coude couple crime critère crâne cube cyanure cycle
    cylindre cône côté dentifrice derrière diabète dialogue diaphragme dictionnaire dilemme disque
    divorce domaine domicile doute drame décompte député désastre désordre déséquilibre détective
    ensemble espace exemplaire exemple exercice filigrane filtre fleuve fluorure foie formulaire
    frisson fructose garçon genre germe geste glaçon glossaire glucose glyphe grade graphe graphique
    graphite groupe guide gymnase génie génotype gîte homme horaire immeuble incendie indice
    interligne intervalle invité iodure jade kyste laboratoire lactose liquide litre lobe logarithme
    lycée magazine malaise manque masque membre mercure microbe ministère module modèle monde
    murmure muscle musée myocarde mythe mélange mérite métabolite navire nombre nourrisson ordre
    organe pacte paragraphe parapluie parasite patrimoine peuple phénomène phénotype platine poisson
    polygone portefeuille pouce principe protocole préfixe préjudice prélude pâté pédicule périnée
    périphérique pétrole pôle questionnaire rectangle refuge registre remède reproche repère reste
    rhume risque rite rythme régime répertoire rêve rôle sable saccharose salaire satellite scandale
    score service sexe signe silence site siècle sommaire souffle soupçon spectre sperme squelette
    stade style sucre sulfure symbole séminaire tartre terme territoire testicule texte théâtre
    tilde timbre titre traité triangle trimestre tronçon trophée trouble tube type vase ventre
    ventricule verre vide violoncelle vocabulaire volume vote véhicule âge échange édifice épisode
    été
""")
_EITHER = words("tour enfant poste livre mode manche critique mémoire voile moule covid gens")


def is_feminine(noun: str) -> bool | None:
    """None where the noun's ending does not tell."""
    if not noun.isalpha() or not noun[1:].islower() or (noun := noun.lower()) in _EITHER:
        return None
    if noun in _FEMININE_WORDS or noun in _MASCULINE_WORDS:
        return noun in _FEMININE_WORDS
    # The glossary may list a plural.
    if noun.endswith("es"):
        return is_feminine(noun[:-1]) if not noun.endswith("ies") else None
    if noun.endswith("s") and not noun.endswith(("us", "is", "as", "ès", "os")):
        return is_feminine(noun[:-1])
    return True if _FEMININE.fullmatch(noun) else False if _MASCULINE.fullmatch(noun) else None
