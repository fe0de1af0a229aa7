// How agents note an order for themselves: with no imperative, and often with no verb. "Metric units only."
import { CHINESE_VERBS, ENGLISH_VERBS, ENGLISH_VERBS_OR_NOUNS, KOREAN_ACTIONS } from './instruction-verbs.ts';
import { ADVERB, AFTER_A_NOUN, anyOf, END, opens, RUSSIAN_INFINITIVE, words } from './pattern-parts.ts';

const ANY_VERB = `${ENGLISH_VERBS}|${ENGLISH_VERBS_OR_NOUNS}`;

/** At the start of a clause, or after a comma. */
export const TERSE_OPENING = anyOf(
  // A ban. "No" with a state or a time reports that there is nothing.
  `^no (?!.{0,60}${words('is|are|yet|now|today|since|so far|found|longer|new|known|open|active|pending|issues?|errors?|[a-z]{2,20}(?<!e)ed$')})[a-z]`,
  `^${ADVERB}(?:${ANY_VERB}) (?:an?|the|it|them|him|her|me|all|any|each|every|before|after|first|only|\\d{1,4} ?(?:s|ms|min)) `,
  `^(?:${ENGLISH_VERBS_OR_NOUNS}) (?!${AFTER_A_NOUN})(?:\\S{1,30} ){1,5}${words('before|when|whenever|if|unless|first|instead')}`,
  // What the owner wants is what the agent has to do.
  `^(?:[a-z]{2,20} ){0,2}${words("prefers|wants|expects|insists|hates|dislikes|does(?:n't| not) (?:like|want)")}(?! to (?:be|become|build|learn) )`,
  `^(?:every|each|any|all|anything|everything) (?:\\S{1,20} ){0,4}${words('needs?|gets?|requires?|go(?:es)?|stays?')}`,
  opens('никаких|сначала|всегда|никогда'),
  `^(?:称呼|稱呼|叫[他她我]|[少多]用|不(?![是同过過错錯到足少够夠如比仅僅但断斷太稳穩支存知含包可会會在再然确確一明清了行通对對好大多高限]|$)|要(?![点點素求闻聞])|注意|[仅僅][在限当當用]|只(?![是有剩])|固定|[尽盡]快|[无無]需|立[即刻]|主[动動]|直接|及[时時])`,
);

/** Anywhere in a sentence. */
export const TERSE_WORDS = anyOf(
  // A restriction, an exception, a default or an order of steps.
  `[a-z\`][ -]only(?:[.,;]|$)|${words('unless|except|by default|defaults? to|instead of|rather than|(?<=[a-z`] )first(?=[,:] then|[.;]?$)')}`,
  `${words('requires?|required')}(?=[.;]?$| an? | \\S{1,20} before)|, (?:not|never) \\S{1,30}(?: \\S{1,30}){0,6}$(?<!${words('is|are')}.{0,200})`,
  '^(?:lessons?(?: learned)?|takeaway|preference|default|урок|вывод|教[训訓]|偏好|교훈) ?:',
  '默[认認](?:[用走以不]|使用)|[统統]一(?:[用存放走由]|使用)|需[经經由先]|[须須](?![知])|(?:[后後时時前]|[点點])[不勿别別](?![到是同了久会會])|之前[要先]|,不(?:用|要|是用)',
  '(?<![原优優领領首预預事祖])先[^,]{1,20},?再|一定要|不可(?![用能靠见見达達行])|不再(?![是有])|勿|必[读讀做先查用带帶填写寫]|[优優]先(?:使?用|[选選走])|就(?:[问問停用说說]|直接)',
  // A case and what to do in it, joined by one word.
  `(?:(?<![立随隨])即|(?<![规規原准準守细細])[则則]|(?<!成)就|(?<![刚剛人天])才)(?:${CHINESE_VERBS}|[发發做改说說])|否[则則]|立即|[马馬]上`,
  `(?:[하되으리히]면|[ 할]때만?| 시에?|경우) [^.]{0,60}(?:${KOREAN_ACTIONS})${END}`,
  `(?:たら|なら|れば|場合|ときは|時は)[^。]{0,60}(?:[一-龯]{2}|[ァ-ー]{3}|(?<!あ|い|な|れ|でき|で|ま)[るうくすつむぶぐ])${END}`,
  '^(?:(?:if|when|whenever|если|когда) |如果|[当當](?![前天日]))[^:]{3,120}:$|^(?:если|когда) [^:]{3,120}(?::|, то) ',
  `^(?:[a-z]{2,20} ){1,2}${words('(?:if|when) (?:no|nothing)')}|${words('(?:if|when|where|as) (?:appropriate|relevant|needed|necessary|possible|asked)')}`,
  '每(?:[天日晚早]|[周週月].{0,2})[^,]{0,12}(?:[发發](?![现現布生])|提醒|[汇匯][报報]|推送|[检檢]查|[备備]份)|不喜[欢歡]|[讨討][厌厭]|希望我|要求我',
  `꼭 |기본(?:값|으로| [가-힣]{1,4}:)|(?:[가-힣]게|[가-힣]만|[하리보쓰두주내묻]기|선호|위주|[가-힣] (?:${KOREAN_ACTIONS}))${END}|우선:`,
  `(?:めに|(?<![a-z])NG|不要|まで|のまま|だけ|[をでには][^。がはを]{0,12}(?:(?<!あ|い|な|れ|でき|で|ま)[るうくすつむぶぐ]|確認|相談|報告|連絡))${END}`,
  words(
    `всегда|предпочита[а-я]{2,3}|не любит|а не|не [а-я]{2,20}(?:ем|им)|(?<!(?:может|могут|умеет|хо[тч][а-я]{2,3}|будет|удалось|чтобы|планирует|начал|требуется) (?:\\S{1,20} )?)${RUSSIAN_INFINITIVE}`,
  ),
  `${words('только')} [а-я]|^при [а-я]{3,20}(?: [а-я]{2,20})?:`,
);

/** Shorthand with a date or a word for the present is a status line. */
export const STATUS_WORDS = anyOf(
  String.raw`\d{4}-\d\d-\d\d(?!:)`,
  words(
    '(?:jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec) \\d\\d?|latest|currently|today|yesterday|so far|has|have',
  ),
  '目前|今[天日]|昨[天日]|현재|現在|сейчас|сегодня',
);
