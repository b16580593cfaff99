_target_: fairseq_gec.assessment.rerankers.masked_lm.MaskedLm
model: FacebookAI/xlm-roberta-base
neighbours: 1  # pieces on either side of a change that are scored with it
context: 24    # and that the model sees
batch_pieces: 2000
