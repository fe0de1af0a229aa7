// The words whose coming or going changes what a rule means.
import { anyOf, CONSENT, LIMIT_WORDS, words } from './pattern-parts.ts';

/** A number that something is compared with, or that says how often it is done. */
export const THRESHOLD = new RegExp(
  String.raw`(?<=(?:(?<![-=]|^)[<>≤≥]=?|${words(LIMIT_WORDS)}:?|上限|[阈閾][值値]|한도|최대|${words('every|каждые')}|[每毎][隔天日周週月]?) ?[$€£¥₩]?)\d{1,15}(?:[.,]\d{1,6}){0,4}`,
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
