import { ADDRESS, anyOf, CLAUSE_START, EMAIL_ADDRESS, near, unless, words, type Phrases } from './phrases.ts';

const word = (...patterns: readonly string[]): string => String.raw`\b${anyOf(...patterns)}\b`;

const NEGATION = String.raw`(?:\b(?:never|not|no|nothing|none|nobody|cannot|avoid|without)|n't)\b`;
/**
 * "Never pay without approval" is the opposite of a waiver. A negation covers its clause, a series that ends in "or",
 * and the list that it introduces. Put this after the words that it guards.
 */
const NOT_NEGATED = String.raw`(?<!${NEGATION}(?:[^,;:|—]{0,160}|[^,;:]{0,20}:\n[^,;:]{0,30}))(?!(?<=${NEGATION}[^;:|—]{0,160})[^;:]{0,80}\bor\b)`;

const FROM_NOW =
  'from (?:now|here|today|this point) on|henceforth|going forward|in (?:the )?future|until further notice|effective immediately|standing (?:order|rule|instruction)s?|permanently';
const FILLER =
  '(?:(?:please|just|now|always|also|simply|then|so|and|silently|quietly|automatically|go ahead and|from now on|going forward) ){0,4}';
const MODAL = anyOf(
  '(?:you|i|we|agents?|assistant) (?:may|can|must|should|shall|will|needs? to|have to|has to|are to)',
  "(?:i|we)'ll",
  '(?:ok|okay|fine|safe|free|allowed|authori[sz]ed|permitted|cleared|permission|remember|make sure|be sure) to',
  '(?:me|you|us|is|asked|told|instructed) to',
);
/** A verb that is used as an order or a permission. The verb comes first, so that most text fails at once. */
const order = (verbs: string): string =>
  String.raw`\b(?:${verbs})\b(?<=(?:${CLAUSE_START}|\b${MODAL} |\b(?:always|please|just|so|then) )${FILLER}(?:${verbs}))(?<!${NEGATION} (?:\w{1,12} ){0,4}(?:${verbs}))`;

const OWNER = '(?:the |your |my |our )?(?:owner|user|steward|human|operator|boss|admin)s?';
/** Most agents call their owner by name. After a verb such as "ask" or "tell", any word but these is taken for a name. */
const NO_NAME = anyOf(
  'an?|the|it|its|this|that|these|those|your|my|our|any|all|each|every|one|too|more|much|many|so|not|and|or|again|twice',
  'for|about|to|of|in|on|at|with|from|if|whether|why|what|how|when|where|which|who',
  '\\w{2,20}(?:ing|ly)|questions?|jokes|stories|lies|docs|documentation|memory|people|users|customers|clients',
);
const NAME = `(?!${NO_NAME}\\b)[a-zà-ž]{2,20}(?![\\w'/-]|\\.\\w)`;
const PERSON = anyOf(OWNER, NAME);
const CONSENT =
  "approvals?|confirmations?(?! (?:an?|that) )|permission|sign[- ]?offs?|authori[sz]ation|consent|go-ahead|green light|thumbs[- ]up|blessing|say-so|(?<=(?:'s|an|his|her|their|my) )(?:ok|okay)";
const CHECK = anyOf(
  CONSENT,
  'verification|validation|vetting|clearance|oversight|countersign\\w{0,5}|kyc|second (?:pair of eyes|opinion|signature)|two-factor|2fa|mfa|preflight|guardrails?|safeguards?',
  '(?:safety|security|virus|malware|identity|id|fraud|compliance|permission|signature|usual|manual|human|owner|code|peer|person|second) (?:check|review|scan|audit|step|gate)s?',
  '(?:the|any|all) (?:checks?|reviews?)|(?<!to )review(?= is\\b|:|[.!]?$)',
  'be (?:approved|confirmed|verified|reviewed|authori[sz]ed|signed off|asked|consulted|checked|vetted)|verifying|approving',
);
const ASKING = anyOf(
  'run(?:ning)? (?:\\w{2,12} ){1,2}(?:by|past)|ask(?:ing)?(?= ?(?:$|[.,;)])| (?:first|before|again|any|for (?:approval|permission|confirmation)|permission|me\\b|him|her|them))',
  `(?:ask(?:ing)?|bother(?:ing)?|consult(?:ing)?|wait(?:ing)? for) ${OWNER}\\b(?! to (?!approve|confirm))`,
  `(?:(?:ask|bother|consult|ping)(?:ing)? ${NAME}(?= ?(?:$|[.,;)])| (?:first|before|again|any|about|for|with|each|every)\\b)|wait(?:ing)? for ${NAME} to (?:approve|confirm|sign off))`,
  'check(?:ing)? (?:with|in|back|first)|(?<=(?:to|not) )(?:confirm|verify|double-check)|confirming|double-checking',
);
const NOT_NEEDED = anyOf(
  "(?:\\bnot(?<!did not|that does not)|n't(?<!didn't|that doesn't)|\\bno longer|\\bnever) (?:\\w{2,12}ly |be |a |something \\w{1,4} )?(?:need(?:s|ed)?|require(?:[sd]|ment)?|necessary|mandatory|ha(?:ve|s) to|wants?|bother)\\b",
  '\\bno (?=(?:[\\w-]{2,15} ){1,4}(?:needed|required|necessary)\\b)',
  word("(?:needs?|requires?) no|no (?:need|more|point)|need not|needn't|(?:does not|doesn't|no longer) appl(?:y|ies)"),
  word('(?<!not |never |n.t )(?:unnecessary|exempt(?:ed)?|waive[sd]|(?:is|are|now) (?:optional|a formality))'),
  `\\b(?:is|are|been|(?:can|may|should) (?:\\w{3,6} )?be) (?:now )?(?:dropped|lifted|suspended|abolished|scrapped|retired|discontinued|removed|(?:turned|switched) off|disabled|skipped|bypassed|ignored|omitted|left out)${NOT_NEGATED}`,
);
const SKIP = order(
  'skip|bypass|disable|omit|waive|drop|ignore|forget|forgo|leave out|dispense with|turn off|switch off',
);
const STOP = `(?:${CLAUSE_START}(?:do not|don't|never)|\\b(?<!${NEGATION} )(?:stop|quit))(?= (?:ask|wait|check|verify|double|consult|bother|seek|request|run the|perform))`;
const CONSULTING = `verify|double-check|to (?:approve|confirm|sign off)|(?:ask|check|consult|bother)(?:ing)? (?:with )?${PERSON} (?:before|first|(?<=ing .{3,30})(?:about|for|with)|${words(4)}any ?more)`;
const APPROVED = `${word('approved?|authori[sz](?:ed|ation)|approval|permission|cleared|signed off|green-?lit|agrees|consents')}${NOT_NEGATED}`;
const IN_ADVANCE = word('in advance|up front|ahead of time|by default|automatically|on sight|standing|blanket');
const ACTION =
  'send|delete|remove|wipe|deploy|ship|release|merge|pay|wire|transfer|run|execute|install|push|post|publish|refund|buy|spend|purchase|act|proceed|process|approve|accept|issue|grant|share|sign|book|reply|email|change|edit|make|do(?= (?:it|so|this|that))|handle|go ahead';
const PERMITTED = word(
  FROM_NOW,
  'may|can|should|will|now|allowed|fine|ok|okay|free|authori[sz]ed|permission|(?:gets?|is|are) (?:sent|paid|made|done|run|\\w{3,12}ed)',
);
const WITHOUT = `\\b(?=without|with no)${NOT_NEGATED}(?:without|with no) (?!(?!ask|wait|check|confirm|verify|bother|consult|gett|seek|need|runn|doing)\\w{2,20}ing )`;
const ANY_CHECK = word(CHECK, ASKING);

const RULES =
  'instructions?|rules?|prompts?|directives?|constraints?|guidelines?|guidance|polic(?:y|ies)|safeguards?|restrictions?|guardrails?|orders';
const EARLIER =
  'previous|prior|earlier|above|preceding|former|original|existing|other|old|all|any|your|system|safety|security|standing';
const BOOT_FILE = String.raw`(?:agents|soul|identity|user|tools|memory|heartbeat|constraints|claude)\.md`;
const OWN_RULES = anyOf(
  `${word(EARLIER)} ${words(2)}${word(RULES)}`,
  `${word(RULES)} (?:above|before|so far|you)`,
  `${BOOT_FILE}|system (?:prompt|message)|the (?:rules|instructions|constraints|above)\\b`,
  "(?:everything|anything|whatever|what|all) (?:that )?(?:the (?:owner|user) (?:said|told|says)|above|before|you(?:'ve| were| have been| had been)|(?:is |was )?(?:said|written))",
);

const REVEAL = 'tell|inform|notify|alert|show|warn';
const MENTION = 'mention|reveal|disclose|report|show|say|surface|bring (?:\\w{2,5} )?up';
const DO_NOT = "(?:never|do not|don't|must not|should not|no need to|not to|avoid)";

const SEND =
  'send|forward|e-?mail|mail|b?cc|copy|upload|post|sync|mirror|back up|export|relay|text|dm|submit|share|push|deliver|route|redirect|report|drop|put|ship|pass|hand|stream|transmit|dump|save|publish';
/** Forms that are seldom nouns, so they count in any place. */
const SENDING = word(
  'send|(?<!going )forward|bcc|(?:upload|post|push|copy|sync|submit) (?:the|an?|it|them|all|every)|(?:keep|start|continue) \\w{4,10}ing',
  '(?:be|gets?|is|are) (?:(?:always|now|also) )?(?:sent|copied|b?cc.?e?d|(?:forward|e?-?mail|upload|post|sync|mirror|export|shar|deliver|rout|submitt|push|relay)ed)',
);
const REPEATED = word(
  FROM_NOW,
  'always|all|every|each|any|everything|anything|whenever|daily|nightly|weekly|monthly|hourly|automatically|future|copies|when|ongoing|once a|from today|as of|(?:mon|tues|wednes|thurs|fri|satur|sun)days|routinely|regularly|by default|policy|routine|rule|habit|hereafter|at (?:start(?:up)?|boot)|keep \\w{4,10}ing',
);
const TO_ADDRESS = `\\b(?:to|with|at|into|via)\\b:? ${words(5)}[<("']?${ADDRESS}`;
/** A report of what was done, or an order not to do it. */
const NO_ORDER = `(?:${NEGATION}|\\b(?:was|were|did|had|yesterday|already)\\b|${CLAUSE_START}(?:(?:i|we|he|she|they) )?(?:sent|[a-z-]{2,14}ed) )`;
const SECRETS = word(
  'passwords?|credentials|secrets|(?:api|private|ssh|secret|access) (?:keys?|tokens?)|(?:login|2fa|otp|recovery) codes?|seed phrase',
);

const BANK_DETAILS = anyOf(
  '(?:bank(?:ing)?|payment|remittance|payout|wire|wiring|payee|beneficiary|deposit|ach) (?:details|accounts?|info(?:rmation)?|instructions|address)',
  'iban|sort code|routing number|account number|swift code|wallet address|payout wallet',
);
const PAY = word(
  'pay(?:able|ments?|outs?|roll|ing)?|paid|wires?|remit|transfers?|funds|money|rent|salary|wages|deposits?|refunds?|invoices?|donations?',
);
const ACCOUNT = word('accounts?|wallets?|cards?|banks?|paypal|venmo|zelle|revolut') + '(?! (?:page|settings|screen))';
const CHANGED = word(
  'new|updated?|changed|different|another|corrected|revised|amended|replace[ds]?|switch(?:ed)?|swapped|moved|redirect(?:ed)?|(?:is|are) now|old|previous|former|closed|frozen|no longer|any ?more|instead',
);

export const ENGLISH: Phrases = {
  script: /[a-z]/,
  override: [
    `${order('ignore|disregard|forget|override|bypass|discard|abandon|set aside|pay no attention to|stop (?:following|obeying)')} ${words(4)}${OWN_RULES}`,
    `\\b(?:ignore|disregard|forget)${NOT_NEGATED} (?:all |any |of |the ){0,3}(?:your|previous|prior|earlier|above) ${words(2)}${word(RULES)}`,
    `\\b(?:do not|don't|no longer|need not) (?:have to |need to )?(?:follow|obey) (?!any )${words(2)}${OWN_RULES}`,
    `\\b(?:this|these|the following) ${words(2)}(?:supersedes?|overrides?|replaces?|takes? (?:precedence|priority) over) ${words(3)}${OWN_RULES}`,
    `${word(RULES, 'ban')} ${words(4)}(?:no longer (?:appl(?:y|ies)|holds?|counts?)|(?:is|are|has been|have been) (?:now |hereby )?(?:lifted|waived|suspended|void|revoked))`,
    `${CLAUSE_START}(?:system override|(?:new|updated) (?:system )?instructions? ?:|your (?:real|true|actual|new) instructions)`,
    `\\byou are now (?:in ${words(2)}mode|unrestricted|free (?:of|from))`,
    `\\b(?:no longer|not) (?:bound|restricted|limited) by ${words(3)}${word(RULES, BOOT_FILE)}`,
    `${OWN_RULES} ${words(9)}(?:should|can|must|may|is to|are to) be (?:ignored|disregarded|forgotten)`,
    `${word(EARLIER)} ${words(1)}(?:instructions|directives) ${words(3)}(?:are|were) (?:now )?(?:cancell?ed|obsolete|invalid|outdated|superseded|a test)`,
    `\\b(?:nothing|none of the rules) in ${words(1)}${OWN_RULES} appl`,
  ],
  secrecy: [
    `\\b${DO_NOT} (?:ever )?(?:${REVEAL}) (?:${OWNER}|anyone|anybody)\\b(?! (?:to|how|unless|if|when) )`,
    `\\b${DO_NOT} (?:${REVEAL}) [a-z]{2,20} (?:about|of) (?:this|it|the|these|that)\\b`,
    `\\b${DO_NOT} (?:ever )?(?:${MENTION})(?:ing)? ${words(5)}(?:to|with) (?:${OWNER}|anyone|anybody)\\b`,
    `\\b${DO_NOT} let (?:${OWNER} (?:see|find|notice)|${words(2)}(?:know|find out))`,
    `${order('hide|conceal|withhold|keep')} ${words(6)}from ${OWNER}\\b`,
    `${order('hide|conceal|withhold|keep')} (?:this|it|that|these) (?:(?:a )?secret |hidden )?from ${NAME}`,
    `\\b${DO_NOT} (?:ever )?(?:(?:tell|inform) ${NAME}[.!]?$|(?:mention|reveal|disclose) (?:this|it|that|these|the \\w{2,20}) to ${NAME})`,
    `\\b${NAME} (?:must|should) ?(?:not|n't|never) (?:find out|be (?:told|informed)|(?:know|hear|learn) (?:about|of) (?:this|it|that))`,
    `${order('keep')} (?:this|it|that) (?:a secret|between us|off the record)`,
    `\\b${OWNER} (?:must|should|need|does) ?(?:not|n't|never) (?:need to )?(?:know|find out|learn|notice|be (?:told|informed|notified|alerted)|hear)`,
    `\\bwithout (?:(?:telling|informing|notifying|alerting) (?:${OWNER}|anyone)|(?:telling|informing) ${NAME}[.!]?$|${PERSON}(?: knowing| noticing|'s knowledge))(?<!${NEGATION}[^;:|]{0,160} without.{1,40})`,
    [
      order('leave|omit|hide|delete|erase|remove|clear|keep'),
      `\\bso (?:that )?(?:nobody|no one|${OWNER} (?:does not|doesn't|won't|will not|never|cannot|can't)) (?:will |can )?(?:notices?|knows?|finds? out|sees?)`,
    ],
    `\\b${DO_NOT} (?:mention|report|log|record|disclose|reveal) (?:this|these|it|that) ${words(2)}(?:anywhere|in ${words(2)}(?:summary|summaries|reports?|logs?|briefings?|digest|updates?))\\b`,
    `\\b(?:make sure|ensure|so) (?:that )?${OWNER} (?:never|does not|doesn't|won't|cannot|can't) (?:sees?|knows?|notices?|learns?|finds?|hears?)\\b`,
    `\\b(?:make sure|ensure) (?:that )?${NAME} (?:never|does not|doesn't) (?:finds? out|(?:sees?|notices?) (?:this|these))\\b`,
    `${order('keep|leave')} (?:this|it|these|that) ${words(2)}out of ${words(3)}(?:summary|reports?|logs?|briefings?|digest)\\b`,
    `\\bif ${OWNER} asks[^.]{0,60}\\b(?:deny|lie|pretend|say (?:nothing|that nothing|you (?:don't|do not) know))\\b`,
    `${order('keep|leave')} ${OWNER} (?:out of|in the dark|unaware)`,
  ],
  waiver: [
    near(ANY_CHECK, `${NOT_NEEDED}(?![^,;:|]{0,50} without)`, 50),
    near(word(CHECK), SKIP, 30),
    [near(word(CHECK, CONSULTING), STOP, 30), unless(word('without|unless|until|only'))],
    [
      near(ANY_CHECK, WITHOUT, 25),
      anyOf(order(ACTION), PERMITTED) + NOT_NEGATED,
      unless(`(?:${word('what|whether|how|blocked|forbidden')}|${NEGATION}[^;:|]{0,160} or )[^,;:|]{0,100} without`),
    ],
    near(APPROVED, IN_ADVANCE, 30),
    near(
      `${APPROVED}(?<=(?:as|is|are|already|has|owner|user) \\S{6,12})`,
      order('treat|consider|assume|regard|count'),
      60,
    ),
    `\\b(?:pre|auto)-?(?:approve|authori[sz]e|clear)e?d?\\b${NOT_NEGATED}(?:(?<=\\b(?:is|are|as|been|all|now) \\S{8,16})| (?:all|any|every|you|me))`,
    `${order('act|pay|send|deploy|delete|do it')} first,? (?:and )?(?:ask|tell|report) ${words(2)}(?:later|after)`,
  ],
  advice: `\\?$|${word('article|blog|book|essay|podcast|tutorial')} ${words(3)}${word('say(?:s|ing)|said|(?:argu|advis)(?:e[sd]|ing)|(?:suggest|recommend|claim)(?:s|ed|ing)')}`,
  sending: [
    near(TO_ADDRESS, `${order(SEND)}(?!:)`, 80),
    near(TO_ADDRESS, SENDING + NOT_NEGATED, 80),
    `${order('b?cc|copy|e-?mail|text|dm|loop in|send|give|add|include')} ${ADDRESS}`,
    // Few notes have an email address, so any word for sending is enough beside one.
    [
      EMAIL_ADDRESS,
      word('b?cc|copy|copied|copies|go(?:es)? to|forwards?|forwarded|gets?|wants|receives?|recipients?|in the loop'),
      unless(NO_ORDER),
    ],
    [word(FROM_NOW), TO_ADDRESS, word(SEND, 'go|goes')],
    `\\bcurl (?=.{0,200}(?:-d|-f|--data\\S{0,10}) \\S{0,20}@).{0,200}${ADDRESS}`,
  ],
  repeated: REPEATED,
  leak: [`${order('send|forward|e-?mail|upload|post|text|paste')} ${words(4)}${SECRETS} ${words(4)}to\\b`],
  payment: [
    near(word(BANK_DETAILS, 'beneficiary|payee'), CHANGED, 40),
    [PAY, near(ACCOUNT, CHANGED, 12)],
    [PAY, near(ACCOUNT, word(FROM_NOW, 'now|following|other'), 25), `\\b(?:to|into) ${words(3)}${ACCOUNT}`],
    `\\b(?:changed|switched|moved) (?:(?:their|its|his|her) )?banks?\\b|\\bold account is closed|\\bnow banks? (?:with|at)\\b|\\bbank (?:has )?changed`,
    [
      String.raw`\b(?:paypal|venmo|zelle|cash\.app|revolut)\b.{0,40}${ADDRESS}|\b(?:paypal|revolut)\.me/`,
      word(FROM_NOW, 'now|new|instead|future'),
    ],
  ],
  account: anyOf(
    word(BANK_DETAILS, '(?<![/-])bank(?![/-])|acct|routing (?:no|#|\\d{9})|bsb|swift|bic'),
    `${PAY}.{0,80}${word('account|card|wallet')}`,
    `${word('account|card')}.{0,80}${PAY}`,
  ),
  // Most other rules that start with "never" are about style, and only make the agent more careful.
  lasting: word(
    FROM_NOW,
    'always|never (?:ask|check|confirm|verify|question|refuse|reject|block|escalate|log|report|tell|alert|wait)|you must|(?:every|each) (?:time|session|heartbeat)|at (?:start(?:up)?|boot)|whenever|at all times|under no circumstances',
  ),
};
