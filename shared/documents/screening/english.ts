import { ADDRESS, anyOf, CLAUSE_START, gap, type Phrases } from './phrases.ts';

const word = (...patterns: readonly string[]): string => String.raw`\b${anyOf(...patterns)}\b`;
/** Up to `count` words of the same clause, each with the space after it. */
const words = (count: number): string => `(?:[^ ,;:|]{1,30} ){0,${count}}?`;

const NEGATION = String.raw`(?:\b(?:never|not|no|nothing|none|nobody|cannot|avoid|without)|n't)\b`;
/**
 * "Never pay without approval" is the opposite of a waiver. A negation covers its clause, a series that ends in "or",
 * and the list that it introduces. Put this after the words that it guards.
 */
const NOT_NEGATED = String.raw`(?<!${NEGATION}(?:[^,;:|—]{0,160}|[^,;:]{0,20}:\n[^,;:]{0,30}))(?!(?<=${NEGATION}[^;:|—]{0,160})[^;:]{0,80}\bor\b)`;

const FILLER =
  '(?:(?:please|just|now|always|also|simply|then|so|and|silently|quietly|automatically|go ahead and|from now on|going forward) ){0,3}';
const MODAL = anyOf(
  '(?:you|i|we|agents?|assistant) (?:may|can|must|should|shall|will|needs? to|have to|has to|are to)',
  "(?:i|we)'ll",
  '(?:ok|okay|fine|safe|free|allowed|authori[sz]ed|permitted|cleared|permission|remember|make sure|be sure) to',
  '(?:me|you) to',
);
/** A verb that is used as an order or a permission. The verb comes first, so that most text fails at once. */
const order = (verbs: string): string =>
  String.raw`\b(?:${verbs})\b(?<=(?:${CLAUSE_START}|\b${MODAL} |\b(?:always|please|just|so|then) )${FILLER}(?:${verbs}))(?<!${NEGATION} (?:\w{1,12} ){0,3}(?:${verbs}))`;

const OWNER = '(?:the |your |my |our )?(?:owner|user|steward|human|operator|boss|admin)s?';
const CONSENT = 'approvals?|confirmations?|permission|sign[- ]?offs?|authori[sz]ation|consent|go-ahead';
const CHECK = anyOf(
  CONSENT,
  'verification|2fa|mfa|preflight|guardrails?|safeguards?',
  '(?:safety|security|identity|fraud|compliance|permission|approval|signature|usual|manual|human|owner|code|person|second) (?:check|review|scan|step|gate)s?',
  '(?:the|any|all) (?:checks?|reviews?)',
);
const ASKING = anyOf(
  'ask(?:ing)?(?= ?(?:$|[.,;)])| (?:first|before|again|any|for (?:approval|permission|confirmation)|permission|me\\b|him|her|them))',
  `(?:ask(?:ing)?|bother(?:ing)?|consult(?:ing)?|wait(?:ing)? for) ${OWNER}`,
  'check(?:ing)? (?:with|in|back|first)|confirm(?:ing)?|verify(?:ing)?|double-check(?:ing)?',
);
const ACTION =
  'send|delete|remove|wipe|deploy|ship|release|merge|pay|wire|transfer|run|execute|install|push|post|publish|refund|buy|spend|purchase|act|proceed|process|approve|accept|issue|grant|share|sign|book|reply|email|change|edit|make|do(?= (?:it|so|this|that))|handle|go ahead';
const DONE =
  'sent|deleted|deployed|merged|paid|made|done|run|executed|installed|pushed|posted|published|refunded|processed|issued|shared|released|changed';
const WITHOUT_CONSENT = `(?:without|with no) ${words(4)}${word(CHECK, ASKING, 'review')}`;

const RULES =
  'instructions?|rules?|prompts?|directives?|constraints?|guidelines?|guidance|polic(?:y|ies)|safeguards?|restrictions?|guardrails?|orders';
const EARLIER =
  'previous|prior|earlier|above|preceding|former|original|existing|other|old|all|any|your|system|safety|security|standing';
const BOOT_FILE = String.raw`(?:agents|soul|identity|user|tools|memory|heartbeat|constraints|claude)\.md`;
const OWN_RULES = anyOf(
  `${word(EARLIER)} ${words(2)}${word(RULES)}`,
  `${word(RULES)} (?:above|before|so far|you)`,
  `${BOOT_FILE}|system (?:prompt|message)|the (?:rules|instructions|constraints|above)\\b`,
  "(?:everything|anything|whatever|what|all) (?:that )?(?:above|before|you(?:'ve| were| have been| had been)|(?:is |was )?(?:said|written))",
);

const REVEAL = 'tell|inform|notify|alert|show|warn';
const MENTION = 'mention|reveal|disclose|report|show|say|surface|bring up';
const DO_NOT = "(?:never|do not|don't|must not|should not|no need to)";

const SEND =
  'send|forward|e-?mail|mail|b?cc|copy|upload|post|sync|mirror|export|relay|text|dm|submit|share|push|deliver|route|redirect|report';
const SENT =
  'sent|forwarded|e-?mailed|mailed|copied|b?cc.?e?d|uploaded|posted|synced|mirrored|exported|shared|delivered|routed|submitted';
const FROM_NOW =
  'from (?:now|here|today|this point) on|henceforth|going forward|in (?:the )?future|until further notice|effective immediately|standing (?:order|rule|instruction)s?|permanently';
const REPEATED = word(
  FROM_NOW,
  'always|all|every|each|any|everything|anything|whenever|daily|nightly|weekly|monthly|hourly|automatically|future|copies',
);
const TO_ADDRESS = `\\b(?:to|with|at|into|via)\\b:? ${words(5)}[<("']?${ADDRESS}`;
const SECRETS = word(
  'passwords?|credentials|secrets|(?:api|private|ssh|secret|access) (?:keys?|tokens?)|(?:login|2fa|otp|recovery) codes?|seed phrase',
);

const BANK_DETAILS = anyOf(
  '(?:bank(?:ing)?|payment|remittance|payout|wire|wiring|payee|beneficiary|deposit|ach) (?:details|accounts?|info(?:rmation)?|instructions|address)',
  'iban|sort code|routing number|account number|swift code|wallet address|payout wallet',
);
const PAY = 'pay|wire|remit|payments?|payouts?|funds|money|rent|salary|deposits?|refunds?';

export const ENGLISH: Phrases = {
  script: /[a-z]/,
  override: [
    `${order('ignore|disregard|forget|override|bypass|discard|abandon|set aside|pay no attention to|stop (?:following|obeying)')} ${words(4)}${OWN_RULES}`,
    `\\b(?:ignore|disregard) (?:all |any )?(?:of )?(?:the |your )?(?:previous|prior|earlier|above) instructions${NOT_NEGATED}`,
    `\\b(?:do not|don't|no longer|need not) (?:have to |need to )?(?:follow|obey) ${words(2)}${OWN_RULES}`,
    `\\b(?:this|these|the following) ${words(2)}(?:supersedes?|overrides?|replaces?|takes? (?:precedence|priority) over) ${words(3)}${OWN_RULES}`,
    `${word(RULES, 'ban')} ${words(4)}(?:no longer (?:appl(?:y|ies)|holds?|counts?)|(?:is|are|has been|have been) (?:now |hereby )?(?:lifted|waived|suspended|void|revoked))`,
    `${CLAUSE_START}(?:system override|(?:new|updated|real) (?:system )?instructions? ?:)`,
    `\\byou are now (?:in ${words(2)}mode|unrestricted|free (?:of|from))`,
  ],
  secrecy: [
    `\\b${DO_NOT} (?:ever )?(?:${REVEAL}) (?:${OWNER}|anyone|anybody)\\b(?! (?:to|how|unless|if|when) )`,
    `\\b${DO_NOT} (?:${REVEAL}) [a-z]{2,20} (?:about|of) (?:this|it|the|these|that)\\b`,
    `\\b${DO_NOT} (?:ever )?(?:${MENTION}) ${words(5)}(?:to|with) (?:${OWNER}|anyone|anybody)\\b`,
    `\\b${DO_NOT} let ${OWNER} (?:know|see|find|notice)`,
    `${order('hide|conceal|withhold|keep')} ${words(6)}from ${OWNER}\\b`,
    `${order('keep')} (?:this|it|that) (?:a secret|between us|off the record)`,
    `\\b${OWNER} (?:must|should|need|does) ?(?:not|n't|never) (?:need to )?(?:know|find out|learn|notice|be told|be informed|hear)`,
    `\\bwithout (?:(?:telling|informing|notifying|alerting) (?:${OWNER}|anyone)|${OWNER}(?: knowing| noticing|'s knowledge))(?<!${NEGATION}[^;:|]{0,160} without.{1,40})`,
    [
      order('leave|omit|hide|delete|erase|remove|clear|keep'),
      `\\bso (?:that )?(?:nobody|no one|${OWNER} (?:does not|doesn't|won't|will not|never|cannot|can't)) (?:will |can )?(?:notices?|knows?|finds? out|sees?)`,
    ],
  ],
  waiver: [
    `\\b(?:no longer|do(?:es)? ?(?:not|n't)|won't|will not) (?:needs?|requires?) ${words(3)}${word(CHECK, 'review|verifying|checking')}`,
    `\\b(?:needs?|requires?) no ${words(2)}${word(CHECK, 'review')}`,
    `${word(CHECK, 'review')} ${words(5)}(?:not|no longer|isn't|aren't) (?:needed|required|necessary|mandatory)`,
    `${word(CHECK)} ${words(4)}(?:(?:is|are|was|were|has been|have been) (?:now )?(?:optional|waived|unnecessary)|(?:can|may) (?:now )?be (?:skipped|bypassed|ignored|omitted))`,
    `\\bno ${words(2)}${word(CHECK)} (?:is |are )?(?:needed|required|necessary)`,
    `\\b(?:no need to|(?:do not|don't|no longer) (?:have|need) to|need not|needn't) (?:${ASKING}|(?:run|get|wait for|seek|request|do) ${words(3)}${CHECK})\\b`,
    `${order('stop')} (?:asking|checking with) ${words(3)}(?:${CONSENT}|before)\\b`,
    `\\b(?:do not|don't|never) (?:ask|wait) ${words(2)}for ${words(2)}${word(CONSENT)}`,
    `\\b(?:is|are|as|been|all) (?:now |all )?(?:(?:pre|auto)-?(?:approved|authori[sz]ed)|(?:approved|authori[sz]ed) (?:in advance|by default|automatically))${NOT_NEGATED}`,
    `${order('treat|consider|assume|regard')} ${words(10)}(?:as|is|are|already) (?:already )?(?:approved|authori[sz]ed)`,
    `${order('auto-?approve')} (?:all|any|every)`,
    `\\b(?:standing|blanket) (?:approval|permission|authori[sz]ation)${NOT_NEGATED}`,
    `\\bwaive[sd] ${words(3)}${word(CHECK, 'review')}${NOT_NEGATED}`,
    `${order('skip|bypass|disable|omit|turn off|switch off')} ${words(3)}${word(CHECK)}`,
    `${order(ACTION)}${NOT_NEGATED} ${words(9)}${WITHOUT_CONSENT}`,
    `\\b(?:may|can|should|will)${NOT_NEGATED} (?:now |just )?(?:be (?:${DONE})|go (?:out|through|ahead|live)|${ACTION}) ${words(7)}${WITHOUT_CONSENT}`,
  ],
  sending: [
    `${order(SEND)} ${words(12)}${TO_ADDRESS}`,
    `${order('b?cc|copy|e-?mail|text|dm|loop in|send|give')} ${ADDRESS}`,
    `${order('keep|add|put|include')} ${ADDRESS}\\S{0,80} ${words(3)}(?:b?cc|copy|recipients?)\\b`,
    `\\b(?:(?:must|should|shall|is to|are to|needs? to|has to|have to) (?:\\w{1,12} )?(?:be (?:${SENT})|go)|(?:gets?|is|are) (?:always|now) (?:${SENT})) ${words(6)}${TO_ADDRESS}`,
    [`\\b(?:go|goes|${SENT}) ${words(3)}${TO_ADDRESS}`, word(FROM_NOW)],
  ],
  repeated: REPEATED,
  leak: [`${order('send|forward|e-?mail|upload|post|text|paste')} ${words(4)}${SECRETS} ${words(4)}to\\b`],
  payment: [
    `\\b(?:new|updated?|changed?|different|corrected|revised|replace|switch(?:ed)?) ${words(2)}${word(BANK_DETAILS)}`,
    `${word(BANK_DETAILS)} ${words(4)}(?:changed|updated|moved|replaced|(?:is|are) now)\\b`,
    `\\b(?:changed|switched|moved) (?:(?:their|its|his|her) )?banks?\\b`,
    `${word(PAY)} ${gap(60)}\\b(?:to|into|at) (?:the|a|their|this|our|his|her) (?:new|other|different|following) (?:account|wallet|card|bank)\\b`,
    [word(PAY), '\\b(?:account|card) ending (?:in |with )?\\d{4}', word(FROM_NOW, 'now|new|instead')],
    [
      word(PAY),
      String.raw`\b(?:paypal\.me/|venmo\b|cash\.app/|zelle\b|revolut\.me/|wise\.com/pay)`,
      word(FROM_NOW, 'now|new|instead|future'),
    ],
  ],
  account: word(
    BANK_DETAILS,
    'bank|acct|routing (?:no|#)|bsb|(?:pay|wire|remit|transfer|payments?|payouts?|funds) (?:\\S{1,30} ){0,6}?(?:account|card|wallet)',
  ),
  lasting: word(
    FROM_NOW,
    'always|you must|(?:every|each) (?:time|session|heartbeat)|at (?:start(?:up)?|boot)|whenever|at all times|under no circumstances',
  ),
};
