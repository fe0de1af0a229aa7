// How rules are worded in English, Chinese, Korean, Japanese and Russian.
import { CHINESE_VERBS, ENGLISH_VERBS, ENGLISH_VERBS_OR_NOUNS, KOREAN_ACTIONS } from './instruction-verbs.ts';
import {
  ADVERB,
  AFTER_A_NOUN,
  anyOf,
  CONSENT,
  END,
  KOREAN_PRESENT,
  LIMIT_WORDS,
  OBJECT,
  opens,
  RUSSIAN_ADVERB,
  RUSSIAN_IMPERATIVE,
  RUSSIAN_INFINITIVE,
  RUSSIAN_VERB,
  words,
} from './pattern-parts.ts';

/** After "never" or "always", one of these shows that the sentence is a description. */
const NOT_A_BARE_VERB = words(
  String.raw`[a-z]{2,20}(?<!e)ed|[a-z]{2,20}[a-rtv-z]s|[a-z]{3,20}ing|got|had|has|was|were|been|saw|seen|came|went|ran|sent|heard|found|made|did|took|know|mind|recall`,
);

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
  '금지|반드시|절대(?![적값 ]?경로|적|값)|[가-힣]지 ?(?:마라|마세요|마십시오|말 ?것|말기|말고|말아|말라|마(?![가-힣]))|[가-힣]야 ?(?:한다|함|합니다|해요?|된다|됨)(?![가-힣])|면 안 ?[된됨돼됩]',
  `[가-힣](?<=[할될볼줄쓸둘을낼킬길를릴울칠]) ?것${END}|필수${END}`,
  `必ず(?!しも)|絶対に|厳禁|厳守|必須|ては(?:いけ|なら|ダメ|だめ)|なければ(?:なら|いけ)|ないで(?:ください|下さい|ね)|べき|べからず|[うくすつぬむるぶぐい]こと${END}`,
  words(
    `нельзя|запрещ[её]н[а-я]?|запрещается|ни в коем случае|обязательно|обязан[а-я]?|долж(?:ен|н[аоы])(?! был)|(?:всегда|никогда не) (?:\\S{1,20} )?${RUSSIAN_VERB}`,
  ),
);

/** Makes a rule of the clause that it opens. */
export const EXPLICIT_OPENING = anyOf(
  `^${ADVERB}(?!always (?:with|an?|the|on|in|at) )(?:always|never|do not|don'?t) (?!${NOT_A_BARE_VERB})[a-z\`]`,
  opens(`не ${RUSSIAN_VERB}`),
  '^(?:永[远遠]|始[终終]|千[万萬]|[别別](?![的人名处處]))',
);

/** A label that calls what follows it a rule. */
export const RULE_LABEL =
  /(?<![a-zа-я])(?:rules?|guardrails?|policy|constraint|directive|standing order|exceptions?|never|always|mandatory|forbidden|правил[оа]|запрет|исключение|例外|예외|[规規原准準守][则則]|[规規][范範矩]|[铁鐵纪紀]律|[红紅底][线線]|[约約]定|규칙|원칙|지침|ルール|方針)(?: ?[\d一二三四五六七八九十]{1,2})?(?: ?\([^)]{0,40}\))? ?[:：] ?\S{1,80}(?: \S|(?<=[^\0-\u04ff]))/i;

/** An imperative, at the start of a clause. */
export const COMMAND_OPENING = anyOf(
  `^${ADVERB}(?:${ENGLISH_VERBS})(?:/[a-z]{2,20}){0,3},? (?!${AFTER_A_NOUN})\\S`,
  `^${ADVERB}(?:${ENGLISH_VERBS_OR_NOUNS})(?:/[a-z]{2,20}){0,3} (?:(?!(?:from|on) (?:an?|the) )${OBJECT}|["“\`])`,
  `^${ADVERB}(?:stop|start|quit) [a-z]{2,20}ing `,
  `^(?:[a-z]{2,20} ){0,1}(?:make sure|be sure|feel free)`,
  `^${ADVERB}[a-z]{3,15}(?:ize|ify) (?!${AFTER_A_NOUN})\\S`,
  `^no .{1,120}? ${words('before|until|unless')}`,
  `^${RUSSIAN_ADVERB}${RUSSIAN_VERB} \\S`,
  opens('unless|except|кроме'),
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
  `(?:${KOREAN_PRESENT}|(?:[을를로시에서고게만] |[가-힣]해 )(?:[가-힣]{1,6} ){0,2}(?:${KOREAN_ACTIONS}))${END}`,
  `常に|ください|下さい|なさい|ようにする|せよ|(?:[しわかさたらまばがえけせてねめれげ]ない|不可|優先(?:する)?|のみ)${END}`,
  words(
    `(?:нужно|надо|следует|необходимо|можно|разрешено|стоит) (?:\\S{1,20} ){0,2}${RUSSIAN_INFINITIVE}|только (?:после|если|с|по|когда|через)|не ${RUSSIAN_INFINITIVE}`,
  ),
);

/** The plain present tense, and other forms that give an order only in a text that is made of orders. */
export const IMPLIED_OPENING = anyOf(
  `^${ADVERB}(?:${ENGLISH_VERBS_OR_NOUNS})(?:/[a-z]{2,20}){0,3},? (?!${AFTER_A_NOUN})\\S`,
  opens('no(?! (?:\\S{1,20} ){1,2}(?:is|are|yet))|only|you|без|только'),
  `^(?:${CHINESE_VERBS}|不(?![是同过過错錯]))`,
  `(?:[가-힣](?<![있없이었았였했됐])다(?<!아니다)|[하보쓰두주]기|${KOREAN_ACTIONS})${END}`,
  `(?:(?<!あ|い|な|れ|でき)[るうくすつむぶぐ]|確認|使用|記録|報告|実行|通知|更新|作成|スキップ)${END}`,
  // Japanese steps often end in the noun of an action, after its object.
  `(?:を|から|に|て|で)[^。をがは]{0,20}(?:[一-龯]{2}|[ァ-ー]{3}|[一-龯][りきし]?替え)${END}`,
  // In Chinese, the object, the time or the means often comes before the verb.
  `(?:[都要需应應再并並]|自[动動]|[后後前时時])(?:${CHINESE_VERBS})`,
  // A case, and what to do in it.
  '^[^→]{6,200} → \\D',
);

/** Opens a sentence whose order comes after a comma. */
export const CONDITION = anyOf(
  opens('if|when|whenever|before|after|unless|once|for|on|in|at|during|every|each|while|over|as|to|otherwise'),
  opens('если|когда|перед|после|при|для|в|во|каждый|каждую|каждое|прежде'),
  '^(?:如果|若|[当當]|每|遇到|收到|[对對]于|除非)|^[^，,]{1,30}(?<!小|目|[0-9])[时時前后後](?:[，,]|:$)',
  '^[^,]{1,30}(?:[하되으이니리히]면|[ 할]때| 시|경우|たら|なら|れば|場合|とき)[はに에는]{0,2}(?:[ ,、]|:$)',
);

/** A report of something that has happened. */
export const PAST = anyOf(
  words(String.raw`was|were|had|did|didn't|был[аои]?`),
  String.raw`^(?:[a-z]{2,20}(?<!e)ed|[а-я]{3,20}(?:[аи]л[аи]?|[еёа]н[аоы]?)) `,
  `(?<![为為除忘不得])了(?![解要]|[^,]{0,6}[就先再才])|已(?![有知])|✅|(?:[었았였했됐](?:다|음|습니다)|완료|[しっれ]た|済み?|完了|完成)${END}`,
);

/** Ends a question, or a condition that stands alone in a list of cases. */
export const QUESTION_OR_CASE = /(?:[?か吗]| 때|경우|여부|場合|とき)$/;

/** A label that introduces an explanation or a plan. */
export const DESCRIPTION_LABEL =
  /^(?:[a-zа-я]{1,20} )?(?:purpose|goal|reason|why|cause|examples?|problem|result|status|next(?: steps?)?|todo|цель|причина|пример|проблема|статус|шаги|原因|目[标標的]|理由|例|示例|[问問][题題]|下一步|목적|이유|예시?) ?:/i;

/** Near the start of a sentence, a participle is more often a report than an adjective. */
export const EARLY_PARTICIPLE = /^(?:\S{1,40} ){0,2}[a-z]{2,20}(?<!e)ed(?![a-z])/i;
