_target_: fairseq_gec.assessment.rerankers.masked_lm.MaskedLm
model: FacebookAI/xlm-roberta-base
context: 12  # pieces on either side of a change
batch_pieces: 2000
