# What `check` says: a rule's id, with a variant of its message.
rules:
  MISSPELLING: 'Слова «{old}» нет в словаре. Вероятно, имелось в виду «{new}».'
  UNKNOWN_WORD: 'Слова «{old}» нет в словаре.'
  APOSTROPHE missing: 'Слово «{new}» пишется с апострофом.'
  APOSTROPHE extra: 'Апостроф здесь лишний или не на месте: «{new}».'
  FOREIGN_LETTER: 'Буква «{head}» здесь из другого алфавита. Правильно: «{new}».'
  NEGATION_APART: 'Частица «не» с глаголами пишется раздельно: «{new}».'
  WRITTEN_APART: 'Здесь «{new}» пишется раздельно.'
  WRITTEN_TOGETHER: 'Здесь «{new}» пишется слитно.'
  HYPHEN: 'Здесь «{new}» пишется через дефис.'
  SENTENCE_CAPITAL: 'Предложение начинается с прописной буквы.'
  CAPITAL: 'Здесь «{new}» пишется с прописной буквы.'
  LOWER_CASE: 'Здесь «{new}» пишется со строчной буквы.'
  LOWER_CASE inside: 'Внутри «{new}» прописная буква не нужна.'
  PREPOSITION_CASE: 'Предлог «{head}» требует {expected} падежа: «{new}».'
  PREPOSITION_CASE here: 'Здесь предлог «{head}» требует {expected} падежа: «{new}».'
  PREPOSITION_CASE form: 'Предлог «{head}» требует другого падежа: «{new}».'
  GOVERNMENT: 'В этом выражении нужен другой падеж или предлог: «{new}».'
  GOVERNMENT reason: '{reason}. Правильно: «{new}».'
  AGREEMENT: 'Слово нужно согласовать с «{head}» {category}: «{new}».'
  AGREEMENT form: 'Слово нужно согласовать с «{head}»: «{new}».'
  SUBJECT_VERB: 'Сказуемое согласуется с подлежащим «{head}» {category}: «{new}».'
  NUMERAL: 'После числительного «{head}» нужна форма «{new}».'
  VOCATIVE: 'В обращении нужна звательная форма: «{new}».'
  WORD_FORM: 'Здесь, похоже, нужна форма «{new}», а не «{old}».'
  WORD_FORM case: 'Здесь, похоже, нужна форма {expected} падежа: «{new}».'
  WORD_FORM number: 'Здесь, похоже, нужна форма {expected} числа: «{new}».'
  WORD_FORM gender: 'Здесь, похоже, нужна форма {expected} рода: «{new}».'
  WORD_FORM tense: 'Здесь, похоже, нужна форма {expected} времени: «{new}».'
  DOUBTED_FORM: 'Форма «{old}», возможно, не подходит к этому предложению.'
  DOUBLED_WORD: 'Слово написано дважды.'
  WORD_MISSING: 'Похоже, пропущено «{new}».'
  WORD_EXTRA: 'Похоже, «{old}» здесь лишнее.'
  WORD_CHOICE: 'Здесь, похоже, лучше «{new}», а не «{old}».'
  WORD_ORDER: 'Похоже, лучше изменить порядок слов: «{new}».'
  COMMA_CLAUSE: 'Перед придаточной частью, которая начинается с «{head}», ставится запятая.'
  COMMA_CLAUSE closes: 'Запятая закрывает придаточную часть, которая начинается с «{head}».'
  COMMA_CONTRAST: 'Перед союзом «{head}» ставится запятая.'
  COMMA_ASIDE: 'Вводные слова, такие как «{head}», выделяются запятыми.'
  COMMA_ADDRESS: 'Обращение («{head}») выделяется запятыми.'
  COMMA_GERUND: 'Деепричастный оборот с «{head}» выделяется запятыми.'
  COMMA_GERUND closes: 'Запятая закрывает деепричастный оборот с «{head}».'
  COMMA_PARTICIPLE: 'Причастный оборот («{head}…») после определяемого слова выделяется запятыми.'
  COMMA_MISSING: 'Похоже, здесь пропущена запятая.'
  COMMA_EXTRA: 'Похоже, эта запятая лишняя.'
  DASH: 'Здесь обычно ставится длинное тире.'
  DASH hyphen: 'Здесь нужно тире, а не дефис.'
  DASH missing: 'Похоже, здесь пропущено тире.'
  FINAL_STOP: 'В конце предложения нет знака препинания.'
  QUOTES: 'Здесь обычно ставится кавычка {new}'
  PUNCTUATION insert: 'Похоже, здесь пропущен знак «{new}».'
  PUNCTUATION delete: 'Похоже, знак «{old}» здесь лишний.'
  PUNCTUATION replace: 'Здесь, похоже, нужен знак «{new}», а не «{old}».'
  USAGE: 'Справочники советуют «{new}» вместо «{old}».'
  USAGE reason: '{reason}. Лучше: «{new}».'
  EUPHONY: 'Здесь благозвучнее «{new}».'
  EUPHONY vowels: 'Чтобы избежать стечения гласных, здесь пишется «{new}».'
  EUPHONY consonants: 'Чтобы избежать стечения согласных, здесь пишется «{new}».'
  # Those of `assess` alone.
  ANSWER none: 'Ответа нет.'
  ANSWER option: 'Такого варианта нет среди предложенных.'
  ANSWER alphabet: '«{head}» написано не тем алфавитом.'
  ANSWER unknown: 'Слова «{head}» нет в словаре.'
  ANSWER variant: '«{old}» и «{new}» — варианты одной формы.'
  ANSWER category: 'Ответ расходится с ожидаемым «{new}» {category}.'
  ANSWER other: 'Ожидалось «{new}».'
  ANSWER unlikely: 'Модель считает этот ответ здесь маловероятным.'

# In the forms that the messages need.
terms:
  case: в падеже
  number: в числе
  gender: в роде
  person: в лице
  nominative: именительного
  genitive: родительного
  dative: дательного
  accusative: винительного
  instrumental: творительного
  locative: предложного
  vocative: звательного
  partitive: родительного
  second locative: предложного
  singular: единственного
  plural: множественного
  masculine: мужского
  feminine: женского
  neuter: среднего
  past: прошедшего
  present: настоящего
  future: будущего
  tense: по времени
  aspect: по виду
  verb form: в форме глагола
  adjective form: в форме прилагательного
  animacy: по одушевлённости
