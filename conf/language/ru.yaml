code: ru
alphabet: абвгдеёжзийклмнопрстуфхцчшщъыьэюя
vowels: аеёиоуыэюя
aspell: ru
morphology: ru
translators: [Helsinki-NLP/opus-mt-ru-en, Helsinki-NLP/opus-mt-en-ru]
patterns: rlc
noise_rates: {morphology: 0.04}
grammemes: [
  NOUN, ADJF, ADJS, COMP, VERB, INFN, PRTF, PRTS, GRND, NUMR, ADVB, NPRO, PRED, PREP, CONJ, PRCL,
  INTJ, nomn, gent, datv, accs, ablt, loct, voct, gen2, loc2, sing, plur, masc, femn, neut, anim,
  inan, perf, impf, tran, intr, past, pres, futr, impr, 1per, 2per, 3per, pssv, actv, Impe,
  Apro, Anum, Prnt, Name, Surn, Patr, Geox, Orgn, Init, Abbr, Fixd, Pltm, Sgtm,
  Dist, Slng, Infr, Arch, Erro,
]
abbreviations: [акад, англ, г, гг, им, напр, о, обл, п, проф, рис, с, св, см, ср, ст, т, табл, ул]
fold: {ё: е, Ё: Е}
negation: не
euphony: [о об обо, в во, с со, к ко]
lookalikes: {
  a: а, c: с, e: е, o: о, p: р, x: х, "y": у,
  A: А, B: В, C: С, E: Е, H: Н, K: К, M: М, O: О, P: Р, T: Т, X: Х,
}
