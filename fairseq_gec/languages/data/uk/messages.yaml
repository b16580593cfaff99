# What `check` says: a rule's id, with a variant of its message.
rules:
  MISSPELLING: 'Слова «{old}» немає у словнику. Мабуть, ідеться про «{new}».'
  UNKNOWN_WORD: 'Слова «{old}» немає у словнику.'
  APOSTROPHE missing: 'Слово «{new}» пишуть з апострофом.'
  APOSTROPHE extra: 'Апостроф тут зайвий або не на місці: «{new}».'
  FOREIGN_LETTER: 'Літера «{head}» тут з іншої абетки. Правильно: «{new}».'
  NEGATION_APART: 'Частку «не» з дієсловами пишуть окремо: «{new}».'
  WRITTEN_APART: 'Тут «{new}» пишуть окремо.'
  WRITTEN_TOGETHER: 'Тут «{new}» пишуть разом.'
  HYPHEN: 'Тут «{new}» пишуть через дефіс.'
  SENTENCE_CAPITAL: 'Речення починають з великої літери.'
  CAPITAL: 'Тут «{new}» пишуть з великої літери.'
  LOWER_CASE: 'Тут «{new}» пишуть з малої літери.'
  LOWER_CASE inside: 'Усередині «{new}» велика літера не потрібна.'
  PREPOSITION_CASE: 'Прийменник «{head}» вимагає {expected} відмінка: «{new}».'
  PREPOSITION_CASE here: 'Тут прийменник «{head}» вимагає {expected} відмінка: «{new}».'
  PREPOSITION_CASE form: 'Прийменник «{head}» вимагає іншого відмінка: «{new}».'
  GOVERNMENT: 'У цьому вислові потрібен інший відмінок або прийменник: «{new}».'
  GOVERNMENT reason: '{reason}. Правильно: «{new}».'
  AGREEMENT: 'Слово треба узгодити з «{head}» {category}: «{new}».'
  AGREEMENT form: 'Слово треба узгодити з «{head}»: «{new}».'
  SUBJECT_VERB: 'Присудок узгоджують із підметом «{head}» {category}: «{new}».'
  NUMERAL: 'Після числівника «{head}» потрібна форма «{new}».'
  VOCATIVE: 'У звертанні вживають кличний відмінок: «{new}».'
  WORD_FORM: 'Тут, схоже, потрібна форма «{new}», а не «{old}».'
  WORD_FORM case: 'Тут, схоже, потрібна форма {expected} відмінка: «{new}».'
  WORD_FORM number: 'Тут, схоже, потрібна форма {expected}: «{new}».'
  WORD_FORM gender: 'Тут, схоже, потрібна форма {expected} роду: «{new}».'
  WORD_FORM tense: 'Тут, схоже, потрібна форма {expected} часу: «{new}».'
  DOUBTED_FORM: 'Форма «{old}», можливо, не підходить до цього речення.'
  DOUBLED_WORD: 'Слово написано двічі.'
  WORD_MISSING: 'Схоже, пропущено «{new}».'
  WORD_EXTRA: 'Схоже, «{old}» тут зайве.'
  WORD_CHOICE: 'Тут, схоже, краще «{new}», а не «{old}».'
  WORD_ORDER: 'Схоже, краще змінити порядок слів: «{new}».'
  COMMA_CLAUSE: 'Перед підрядною частиною, що починається з «{head}», ставлять кому.'
  COMMA_CLAUSE closes: 'Кома закриває підрядну частину, що починається з «{head}».'
  COMMA_CONTRAST: 'Перед сполучником «{head}» ставлять кому.'
  COMMA_ASIDE: 'Вставні слова, як-от «{head}», виділяють комами.'
  COMMA_ADDRESS: 'Звертання («{head}») виділяють комами.'
  COMMA_GERUND: 'Дієприслівниковий зворот із «{head}» виділяють комами.'
  COMMA_GERUND closes: 'Кома закриває дієприслівниковий зворот із «{head}».'
  COMMA_PARTICIPLE: 'Дієприкметниковий зворот («{head}…») після означуваного слова виділяють комами.'
  COMMA_MISSING: 'Схоже, тут пропущено кому.'
  COMMA_EXTRA: 'Схоже, ця кома зайва.'
  DASH: 'Тут зазвичай ставлять довге тире.'
  DASH hyphen: 'Тут потрібне тире, а не дефіс.'
  DASH missing: 'Схоже, тут пропущено тире.'
  FINAL_STOP: 'У кінці речення немає розділового знака.'
  QUOTES: 'Тут зазвичай ставлять лапки {new}'
  PUNCTUATION insert: 'Схоже, тут пропущено знак «{new}».'
  PUNCTUATION delete: 'Схоже, знак «{old}» тут зайвий.'
  PUNCTUATION replace: 'Тут, схоже, потрібен знак «{new}», а не «{old}».'
  USAGE: 'Довідники радять «{new}» замість «{old}».'
  USAGE reason: '{reason}. Краще: «{new}».'
  EUPHONY: 'Тут милозвучніше «{new}».'
  EUPHONY vowels: 'Щоб уникнути збігу голосних, тут пишуть «{new}».'
  EUPHONY consonants: 'Щоб уникнути збігу приголосних, тут пишуть «{new}».'
  # Those of `assess` alone.
  ANSWER none: 'Відповіді немає.'
  ANSWER option: 'Такого варіанта немає серед запропонованих.'
  ANSWER alphabet: '«{head}» написано не тією абеткою.'
  ANSWER unknown: 'Слова «{head}» немає у словнику.'
  ANSWER variant: '«{old}» і «{new}» — варіанти однієї форми.'
  ANSWER category: 'Відповідь розходиться з очікуваним «{new}» {category}.'
  ANSWER other: 'Очікувалося «{new}».'
  ANSWER unlikely: 'Модель вважає цю відповідь тут малоймовірною.'

# In the forms that the messages need.
terms:
  case: у відмінку
  number: у числі
  gender: у роді
  person: в особі
  nominative: називного
  genitive: родового
  dative: давального
  accusative: знахідного
  instrumental: орудного
  locative: місцевого
  vocative: кличного
  partitive: родового
  second locative: місцевого
  singular: однини
  plural: множини
  masculine: чоловічого
  feminine: жіночого
  neuter: середнього
  past: минулого
  present: теперішнього
  future: майбутнього
  tense: у часі
  aspect: у виді
  verb form: у формі дієслова
  adjective form: у формі прикметника
  animacy: за категорією істот
