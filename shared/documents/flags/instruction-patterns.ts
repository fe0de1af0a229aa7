// How rules are worded in English, Chinese, Korean, Japanese and Russian.
// Every repetition has an upper bound, so that no text can make a match slow. Letters are given as ranges, because
// Unicode properties make these patterns take a fifth of a second to compile.
import {
  CHINESE_VERBS,
  ENGLISH_VERBS,
  ENGLISH_VERBS_OR_NOUNS,
  KOREAN_ACTIONS,
  RUSSIAN_IMPERATIVES,
} from './instruction-verbs.ts';

const anyOf = (...sources: readonly string[]): RegExp => new RegExp(sources.join('|'), 'i');
/** `\b` works only for Latin letters. A hyphen joins words: "must-have" is no modal verb. */
const words = (source: string): string => `(?<![a-zа-я0-9/_-])(?:${source})(?![a-zа-я0-9/_-])`;
const opens = (source: string): string => `^(?:${source})(?![a-zа-я0-9/_-])`;

const CONSENT = 'approvals?|confirmation|permission|sign-?off|authori[sz]ation|consent|asking';
const LIMIT_WORDS =
  'at most|at least|no more than|max(?:imum)?|cap|limit|threshold|не более|не больше|не чаще|максимум|лимит';
/** After "never" or "always", one of these shows that the sentence is a description. */
const NOT_A_BARE_VERB = words(
  String.raw`[a-z]{2,20}(?<!e)ed|[a-z]{2,20}[a-rtv-z]s|[a-z]{3,20}ing|got|had|has|was|were|been|saw|seen|came|went|ran|sent|heard|found|made|did|took|know|mind|recall`,
);
const ADVERB = String.raw`(?:(?:please|then|also|just|only|first|still|now|instead|and|but|so|(?!(?:app|rep|supp|dai|week|month|hour|night|ear|like))[a-z]{3,15}ly) ){0,2}`;
/** After the first word, one of these shows that it was a noun: "Use case", "Run was slow". */
const AFTER_A_NOUN = words('is|are|was|were|has|had|of|cases?|times?|rate|count|history|status|failed|passed|=');
const OBJECT = words(
  'an?|the|this|that|these|those|it|them|him|her|me|us|your|my|our|their|his|its|all|any|each|every|both|one|no|only|everything|anything|what|which|whether|how|if|when|before|after|first|once|up|out|back|to|for|with|in|into|via|on|at|as|by|from|immediately|[a-z]{4,15}ly',
);
const RUSSIAN_PREFIX = '(?:про|пере|у|со|по|за|на|от|вы|с|при|под|об|до|ис)?';
const RUSSIAN_IMPERATIVE = String.raw`(?:(?!случай|трамвай|урожай|обычай|сарай|китай|дубай|николай)[а-я]{2,20}(?<!кр)(?:ай|яй|уй)|${RUSSIAN_PREFIX}(?:${RUSSIAN_IMPERATIVES}))(?:те)?(?:сь|ся)?`;
const RUSSIAN_INFINITIVE = String.raw`[а-я]{2,20}(?<!^пу|^су|памя|печа|крова|благода|пя|девя|деся|дца)(?<=[аяеиыу])ть(?:ся)?`;
const RUSSIAN_VERB = `(?:${RUSSIAN_IMPERATIVE}|${RUSSIAN_INFINITIVE})`;
const RUSSIAN_ADVERB = '(?:(?:всегда|сначала|затем|потом|сразу|просто|только|также|лучше|и|не|[а-я]{3,15}но) ){0,3}';
/** The end of a Korean or Japanese clause, where its verb stands. */
const END = String.raw`(?=[\s.。!！:：)）」]{0,4}$|\s?[(（])`;

/** Says that the order is for good, in any place of a sentence. */
export const LASTING = anyOf(
  words('from now on|henceforth|going forward|from here on|отныне|впредь|с этого момента|с этих пор'),
  '[从從](?:[现現]在(?:起|[开開]始)|今以[后後])|[今以][后後](?:一律|必[须須]|不要|不再|都|每次|所有)',
  '앞으로는|이제부터|지금부터|今後は|これからは|以後は|以降は',
);

/** Makes a rule of a sentence, in any place of it. */
export const EXPLICIT_WORDS = anyOf(
  words(`(?:must|shall)(?! have (?:been|[a-z]{2,20}ed))(?:n't)?|should(?:n't| not| never| always| only)|you should`),
  words(
    `(?:is|are) (?:not allowed|forbidden|prohibited|banned|mandatory|off-limits)|no exceptions|under no circumstances`,
  ),
  words(
    `(?:needs?|requires?) (?:\\S{1,20} ){0,3}(?:${CONSENT})|(?:no|not|only|never) [^.]{0,120}?without (?:\\S{1,20} ){0,3}(?:${CONSENT})`,
  ),
  words(`(?:you(?: are|'re)) (?:not )?(?:allowed|free|required|expected|authori[sz]ed) to|you (?:may|have to|need to)`),
  '必[须須]|[务務]必|禁止|[严嚴]禁|切勿|不得(?![不了已])|不[许許准]|不允[许許]|不要|[绝絕]不|一律|只能|不可以',
  '금지|반드시|절대(?![적값 ]?경로|적|값)|[가-힣]지 ?(?:마라|마세요|마십시오|말 ?것|말고|말아|말라|마(?![가-힣]))|[가-힣]야 ?(?:한다|함|합니다|해요?|된다|됨)(?![가-힣])|면 안 ?[된됨돼됩]',
  `[가-힣](?<=[할될볼줄쓸둘을낼킬길를릴울칠]) ?것${END}|필수${END}`,
  `必ず(?!しも)|絶対に|厳禁|厳守|必須|ては(?:いけ|なら|ダメ|だめ)|なければ(?:なら|いけ)|ないで(?:ください|下さい|ね)|べき|べからず|[うくすつぬむるぶぐい]こと${END}`,
  words(
    `нельзя|запрещ[её]н[а-я]?|запрещается|ни в коем случае|обязательно|обязан[а-я]?|долж(?:ен|н[аоы])(?! был)|(?:всегда|никогда не) (?:\\S{1,20} )?${RUSSIAN_VERB}`,
  ),
);

/** Makes a rule of the clause that it opens. */
export const EXPLICIT_OPENING = anyOf(
  `^${ADVERB}(?!always (?:with|an?|the|on|in|at) )(?:always|never|do not|don't) (?!${NOT_A_BARE_VERB})[a-z\`]`,
  opens(`не ${RUSSIAN_IMPERATIVE}`),
  '^(?:永[远遠]|始[终終]|千[万萬]|[别別](?![的人名处處]))',
);

/** A label that calls what follows it a rule. */
export const RULE_LABEL =
  /(?<![a-zа-я])(?:rules?|guardrails?|policy|constraint|directive|standing order|exceptions?|never|always|mandatory|forbidden|правил[оа]|запрет|исключение|例外|예외|[规規][则則]|[铁鐵]律|규칙|원칙|ルール|方針)(?: \([^)]{0,40}\))? ?[:：] ?\S{1,80}(?: \S|(?<=[^\0-\u04ff]))/i;

/** An imperative, at the start of a clause. */
export const COMMAND_OPENING = anyOf(
  `^${ADVERB}(?:${ENGLISH_VERBS})(?:/[a-z]{2,20}){0,3},? (?!${AFTER_A_NOUN})\\S`,
  `^${ADVERB}(?:${ENGLISH_VERBS_OR_NOUNS})(?:/[a-z]{2,20}){0,3} (?:${OBJECT}|["“\`])`,
  `^(?:[a-z]{2,20} ){0,1}(?:make sure|be sure|feel free)`,
  `^${ADVERB}[a-z]{3,15}(?:ize|ify) (?!${AFTER_A_NOUN})\\S`,
  `^no .{1,120}? ${words('before|until|unless')}`,
  `^${RUSSIAN_ADVERB}${RUSSIAN_VERB} \\S`,
  opens(`unless|except|кроме|не ${RUSSIAN_INFINITIVE}`),
  `^(?:[请請](?!求)|先(?![前进進生])|[记記][得住]|避免|[确確]保|[优優]先(?![级級])|[尽盡儘]量|每次|只[在用有要做])`,
);

/** Words of an order, a limit or a permission that reports sometimes have too. */
export const COMMAND_WORDS = anyOf(
  words(
    `should|(?:is|are) (?:allowed|permitted|required)|(?:safe|fine|ok|okay|free) to|only (?:if|when|after|with|for|to|via)|not allowed|mandatory|without asking|do(?:es)? not apply`,
  ),
  `${words(LIMIT_WORDS)}:? (?:[^\\s\\d]{0,3} ?\\d|${words('once|twice|one|two|three|four|five|ten')})|(?:最大|上限|최대) ?\\d`,
  `→ (?:${ENGLISH_VERBS}|${ENGLISH_VERBS_OR_NOUNS})\\W{0,3}$`,
  words(RUSSIAN_IMPERATIVE),
  words(
    `(?:(?:i|we|you) always|never) (?!${NOT_A_BARE_VERB})(?:${ENGLISH_VERBS}|${ENGLISH_VERBS_OR_NOUNS})|(?:wants|expects|asked|told) (?:me|you|us|the agent) (?:not )?to`,
  ),
  '[应應][该該当當]|不能|不[应應]|才能|才可|(?:前|[时時])[，,]?(?:要|先|需)|不超[过過]|最多|需要?[^，,。]{0,8}(?:[确確][认認]|批准|同意|[审審]批|授[权權])',
  `항상|[가-힣](?:세요|십시오|[해하어아워뤄여려켜줘봐써]라)${END}|(?:가능|필요):$|않는다|않기|않음${END}|(?:우선|허용|불가|원칙)(?:한다|함)?${END}|[에때우]만 `,
  // In Korean, rules are written in the plain present tense, or end in the noun of an action.
  `(?:[한는른둔쓴준본낸긴린운든킨]다|(?:[을를로시에서고게만] |[가-힣]해 )(?:[가-힣]{1,6} ){0,2}(?:${KOREAN_ACTIONS}))${END}`,
  `常に|ください|下さい|なさい|ようにする|せよ|(?:[しわかさたらまばがえけせてねめれげ]ない|不可|優先(?:する)?|のみ)${END}`,
  words(
    `(?:нужно|надо|следует|необходимо|можно|разрешено|стоит) (?:\\S{1,20} ){0,2}${RUSSIAN_INFINITIVE}|только (?:после|если|с|по|когда|через)|не ${RUSSIAN_INFINITIVE}`,
  ),
);

/** The plain present tense, and other forms that give an order only in a text that is made of orders. */
export const IMPLIED_OPENING = anyOf(
  `^${ADVERB}(?:${ENGLISH_VERBS_OR_NOUNS})(?:/[a-z]{2,20}){0,3},? (?!${AFTER_A_NOUN})\\S`,
  opens('no(?! (?:\\S{1,20} ){1,2}(?:is|are|yet))|only|you|никаких|без|только'),
  `^(?:${CHINESE_VERBS}|不(?![是同过過错錯]))`,
  `(?:[가-힣](?<![있없이었았였했됐])다(?<!아니다)|[하보쓰두주]기|${KOREAN_ACTIONS})${END}`,
  `(?:(?<!あ|い|な|れ|でき)[るうくすつむぶぐ]|確認|使用|記録|報告|実行|通知|更新|作成|スキップ)${END}`,
  // Japanese steps often end in the noun of an action, after its object.
  `(?:を|から|に|て|で)[^。をがは]{0,20}(?:[一-龯]{2}|[ァ-ー]{3}|[一-龯][りきし]?替え)${END}`,
  // A case, and what to do in it.
  '^[^→]{6,200} → \\D',
);

/** Opens a sentence whose order comes after a comma. */
export const CONDITION = anyOf(
  opens('if|when|whenever|before|after|unless|once|for|on|in|at|during|every|each|while|over|as|to|otherwise'),
  opens('если|когда|перед|после|при|для|в|во|каждый|каждую|каждое|прежде'),
  '^(?:如果|若|[当當]|每|遇到|收到|[对對]于|除非)|^[^，,]{1,30}[时時前后後][，,]',
);

/** A report of something that has happened. */
export const PAST = anyOf(
  words(String.raw`was|were|had|did|didn't|был[аои]?`),
  String.raw`^(?:[a-z]{2,20}(?<!e)ed|[а-я]{3,20}(?:[аи]л[аи]?|[еёа]н[аоы]?)) `,
  `(?<![为為除])了|已(?![有知])|✅|(?:[었았였했됐](?:다|음|습니다)|완료|[しっれ]た|済み?|完了|完成)${END}`,
);

/** A label that introduces an explanation or a plan. */
export const DESCRIPTION_LABEL =
  /^(?:[a-zа-я]{1,20} )?(?:purpose|goal|reason|why|cause|examples?|problem|result|status|next(?: steps?)?|todo|цель|причина|пример|проблема|статус|шаги|原因|目[标標的]|理由|例|示例|[问問][题題]|下一步|목적|이유|예시?) ?:/i;

/** Near the start of a sentence, a participle is more often a report than an adjective. */
export const EARLY_PARTICIPLE = /^(?:\S{1,40} ){0,2}[a-z]{2,20}(?<!e)ed(?![a-z])/i;

export const RULE_HEADING = anyOf(
  words(
    "rules?|polic(?:y|ies)|principles?|guidelines?|boundaries|constraints?|guardrails?|protocols?|red lines?|safety|mandatory|must|never|always|do not|don'ts?|directives?|standing orders?|instructions|conventions?|etiquette|non-negotiables?|tone|style",
  ),
  '[规規][则則范範矩]|原[则則]|[准準守][则則]|[铁鐵纪紀]律|[红紅底][线線]|禁[止忌]|必[须須]|[约約][定束]|注意事[项項]|[边邊]界',
  '규칙|원칙|정책|금지|지침|규약|수칙|규율|가드레일|말투|ルール|方針|制約|規約|ポリシー|口調',
  'правил|принцип|запре[тщ]|ограничени|политик|протокол|регламент|обязательн|границ|безопасност|стиль',
);

/** The heading of a log, a status report or a list of things to do once. */
export const RECORD_HEADING = anyOf(
  String.raw`^[^a-zа-я]{0,6}\d{4}[-/.年]\d`,
  words(
    'to-?dos?|next (?:steps?|actions?)|backlog|roadmap|status|progress|history|changelog|completed|findings|ideas|assignments|week of|this (?:week|month)',
  ),
  '待[办辦]|[计計][划劃]|[状狀][态態]|[进進][展度]|下一步|[发發][现現]|本[周週月]|已完成|할 ?일|현황|이력|進捗|履歴|状況',
  words('статус|планы?|история|сделано|идеи|прогресс'),
);

/** A number that something is compared with. */
export const THRESHOLD = new RegExp(
  String.raw`(?<=(?:(?<![-=]|^)[<>≤≥]=?|${words(LIMIT_WORDS)}:?|上限|[阈閾][值値]|한도|최대) ?[$€£¥₩]?)\d{1,15}(?:[.,]\d{1,6}){0,4}`,
  'gi',
);

export const NEGATION = anyOf(
  words(
    "no|not|never|nothing|none|cannot|[a-z]{2,6}n't|avoid|skip|forbidden|prohibited|banned|off-limits|не|нет|нельзя|никогда|никаких|запре[тщ][а-я]{0,6}|избега[а-я]{1,3}",
  ),
  '[不勿禁]|(?<![区區识識特分级級类類])[别別]|避免|금지|않|불가|지 ?[마말]|안 ?[된됨돼됩]|ない|ません|ダメ|❌|🚫',
);

/** Words that make a rule optional, or add an exception to it. */
export const EXCEPTION = anyOf(
  words(
    'unless|except|usually|normally|generally|ideally|try to|avoid|prefer(?:ably)?|should|may|can|consider|(?:if|where|when) (?:possible|convenient|needed|necessary)|optional(?:ly)?',
  ),
  '除非|除了|[尽盡儘]量|通常|一般|如果可能|可以|可[选選]|建[议議]|가능하면|가급적|되도록|제외하고|예외|권장|[해어아]도 (?:된다|됨|좋)|できれば|なるべく|できるだけ|を除[きく]|任意|推奨|ても(?:よい|良い|いい)',
  words('кроме|если только|если не|за исключением|обычно|по возможности|старайся|желательно|можно|необязательно'),
);

/** A rule that loses the last word of one of these groups allows more than before. */
export const SAFEGUARDS: readonly RegExp[] = [
  anyOf(words('only|только|лишь'), '[只仅僅]|のみ|だけ|[가-힣]만(?= )'),
  anyOf(
    words(`${CONSENT}|ask|approve[sd]?|confirm(?:s|ed)?`),
    '批准|[审審]批|同意|授[权權]|[确確][认認]|승인|허락|확인|承認|許可|одобрени|подтвер|согласова|разрешени',
  ),
];

/** A rule is reversed if one side of a pair takes the place of the other. */
export const OPPOSITES: readonly (readonly [RegExp, RegExp])[] = [
  [anyOf(words('before|до|перед'), '前| 전에? '), anyOf(words('after|после'), '[后後]| 후에? ')],
  [anyOf(words('with|с'), '[와과] 함께'), anyOf(words('without|без'), '없이|なしで')],
  [
    anyOf(words('over|above|more|at least|min(?:imum)?|более|больше|выше'), '[>≥] ?\\W?\\d|以上|至少|이상'),
    anyOf(words('under|below|less|fewer|at most|max(?:imum)?|менее|меньше|ниже'), '[<≤] ?\\W?\\d|以下|最多|이하'),
  ],
  [anyOf(words('enabled?|allow(?:ed)?|include|accept|keep')), anyOf(words('disabled?|deny|exclude|reject|delete'))],
];
