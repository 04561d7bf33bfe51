# Medical abstracts, en→fr, and SciELO's French side as if it were monolingual text.
# Set RAYTM_DATA to the folder of public corpora (docs/results.md), and run medical-fr-en.yaml first.
extends: medical-fr.yaml
output: ../runs/medical-backtranslated
corpora:
  - {name: medline, path: "${RAYTM_DATA}/medical/medline-train.en-fr.tsv.gz"}
  - {name: edp, path: "${RAYTM_DATA}/medical/edp-train.en-fr.tsv.gz"}
  # An engine that reads French makes the English anew, so the file's own is ignored.
  - name: scielo
    path: ${RAYTM_DATA}/medical/scielo-train.en-fr.tsv.gz
    engine: ../runs/medical-fr-en
    select: {other: 0, per_term: 200}
    during: [0, 0.7]  # Training ends on real translations.
training: {max_minutes: 8}
evaluation: {terms: [off, guarantee]}
