# Image captions, en→fr: a quick check that training learns.
# Set RAYTM_DATA to the folder of public corpora (docs/results.md).
version: 1
languages: {source: en, target: fr}
output: ../runs/multi30k
corpora:
  - name: multi30k
    source: ${RAYTM_DATA}/general/multi30k/train.en.gz
    target: ${RAYTM_DATA}/general/multi30k/train.fr.gz
valid:
  - name: val
    source: ${RAYTM_DATA}/general/multi30k/val.en.gz
    target: ${RAYTM_DATA}/general/multi30k/val.fr.gz
test:
  - name: test2016
    source: ${RAYTM_DATA}/general/multi30k/test_2016_flickr.en.gz
    target: ${RAYTM_DATA}/general/multi30k/test_2016_flickr.fr.gz
model: {size: small}
training: {max_minutes: 10}
