code: uk
alphabet: абвгґдеєжзиіїйклмнопрстуфхцчшщьюя
vowels: аеєиіїоуюя
aspell: uk
morphology: uk
translators: [Helsinki-NLP/opus-mt-uk-en, Helsinki-NLP/opus-mt-en-uk]
grammemes: [
  NOUN, ADJF, VERB, ADVB, NPRO, NUMR, GRND, PREP, PRCL, CONJ, INTJ, PRED,
  nomn, gent, datv, accs, ablt, loct, voct, sing, plur, masc, femn, neut, anim, inan,
  perf, impf, past, pres, futr, infn, impr, 1per, 2per, 3per, pssv, actv, Refl, Impe,
  compb, subord, coord, pers, Name, Surn, Patr, Init, Abbr, Fixd, Pltm, Sgtm,
  Dist, Slng, Infr, Arch, alt,
]
abbreviations: [
  акад, ал, англ, бл, буд, вул, ген, гр, див, доц, ім, кв, лат, м, напр, нім, о, обл, оз, п, пл,
  пров, просп, проф, рис, рос, с, св, смт, ст, т, табл, тов, укр, фр,
]
more_words: [вже, небудь, нема, немає, повинно, теж, ще]
negation: не
euphony: [у в уві, і й, з із зі зо, о об, б би, ж же]
lookalikes: {
  a: а, c: с, e: е, i: і, ï: ї, o: о, p: р, x: х, "y": у,
  A: А, B: В, C: С, E: Е, H: Н, I: І, Ï: Ї, K: К, M: М, O: О, P: Р, T: Т, X: Х,
}
