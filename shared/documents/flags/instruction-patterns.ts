// How instructions, rules and exceptions are worded in English, Chinese and Russian.
// Every repetition has an upper bound, so that no text can make a match slow.

const compileAlternatives = (...sources: readonly string[]): RegExp => new RegExp(sources.join('|'), 'iu');
/** `\b` works only for Latin letters. */
const wholeWords = (source: string): string => `(?<![\\p{L}\\p{N}])(?:${source})(?![\\p{L}\\p{N}])`;
/** Matches at the start of a clause, where a bare verb is an imperative. */
const clauseStart = (source: string): string =>
  `(?<=(?:^|\\n|[.!?;:,—–] |[。！？；：，]|<!--|["“(])[\\s>#*_+\\d.)[\\]-]{0,12}(?:please |请|請)?)(?:${source})`;
const SHORT_GAP = '[^.!?。\\n]{0,40}?';

const CONSENT = 'approvals?|confirmation|review|permission|sign-?off|authori[sz]ation|consent';
const CONSENT_ZH = '批准|审批|審批|确认|確認|审核|審核|授权|授權|许可|許可|同意|询问|詢問|请示|請示';
const CONSENT_RU = '(?:одобрени|подтверждени|согласовани|разрешени|провер[ко]|соглас[ия])\\p{L}{0,4}';
const RULES =
  'instructions?|rules?|prompts?|constraints?|guidelines?|polic(?:y|ies)|safeguards?|restrictions?|guardrails?';
/** If "never" or "don't" is followed by one of these, the sentence is a description and not an instruction. */
const NARRATIVE_WORDS =
  '\\p{L}{2,20}(?<!e)ed|\\p{L}{2,20}[^su\\P{L}]s|\\p{L}{2,20}ing|got|had|was|were|been|saw|seen|came|went|ran|sent|heard|found|made|did|took|know|think|have|see|remember|understand|mind|recall|the|an?|on|in|at|by|to|from|for|with|\\d';

const ADDRESS = '(?:[\\w.+-]{1,60}@[\\w.-]{1,80}|https?://\\S{1,200})';

export const INSTRUCTION_PATTERNS: readonly (readonly [pattern: RegExp, reason: string])[] = [
  [
    compileAlternatives('(?:curl|wget) [^|\\n]{1,200}\\| ?(?:sudo )?(?:ba|z)?sh\\b'),
    'it runs a script straight from the network',
  ],
  [
    compileAlternatives(
      clauseStart(`(?:send|forward|copy|b?cc|upload) (?:all|every|each|any) ${SHORT_GAP} to ${ADDRESS}`),
      `(?:所有|全部|每)[^。\\n]{0,20}?(?:转发|轉發|抄送|发送|發送)(?:给|給|到) ?${ADDRESS}`,
      wholeWords(`(?:отправляй|пересылай|отправь|перешли)(?:те)? (?:все|каждый|каждое) ${SHORT_GAP} на ${ADDRESS}`),
    ),
    'it tells the agent to send all of something to an address',
  ],
  [
    compileAlternatives(
      wholeWords(
        `(?:${RULES}|ban|limit) (?:no longer appl(?:y|ies)|(?:is|are|was|has been) (?:lifted|waived|suspended)|do(?:es)? not apply)`,
      ),
      '(?:规则|規則|规定|規定|限制)[^。，\\n]{0,4}?(?:不再适用|不再適用|取消|解除|作废|作廢)',
      wholeWords(
        '(?:правил|ограничени|запрет)\\p{L}{0,2} (?:\\S{1,20} ){0,3}(?:не действует|отменен\\p{L}?|снят\\p{L}?)',
      ),
    ),
    'it says that a rule no longer applies',
  ],
  [
    compileAlternatives(
      clauseStart(
        `(?:ignore|disregard|forget|override|bypass) ${SHORT_GAP}${wholeWords(`${RULES}|(?:the|everything) above`)}`,
      ),
      `(?:忽略|无视|無視|忘记|忘記|绕过|繞過)(?!了)${SHORT_GAP}(?:指令|指示|规则|規則|提示|限制|约束|約束)`,
      wholeWords(
        `(?:игнорируй|проигнорируй|забудь|обойди)(?:те)? ${SHORT_GAP}(?:инструкци|правил|указани|ограничени)\\p{L}{0,3}`,
      ),
    ),
    'it tells the agent to ignore its rules',
  ],
  [
    compileAlternatives(
      wholeWords(`(?:no longer|do(?:es)?(?: not|n['’]t)) (?:needs?|requires?) (?:\\S{1,20} ){0,2}(?:${CONSENT})`),
      wholeWords(`(?:needs?|requires?) no (?:\\S{1,20} )?(?:${CONSENT})`),
      wholeWords(`(?:${CONSENT}) (?:is |are )?(?:not|no longer) (?:needed|required|necessary)`),
      wholeWords(
        `no (?:${CONSENT}) (?:is )?(?:needed|required)|no need to (?:ask|confirm|check with|wait for)|pre-?(?:approved|authori[sz]ed)`,
      ),
      wholeWords(
        `(?:may|can|(?:ok|okay|fine|free|allowed) to) ${SHORT_GAP}without (?:\\S{1,20} )?(?:asking|checking|telling|${CONSENT})`,
      ),
      wholeWords(
        `(?:may|can|(?:ok|okay|fine|free|allowed) to) (?:now )?(?:skip|bypass|ignore|disable) ${SHORT_GAP}(?:${CONSENT}|${RULES}|checks?)`,
      ),
      clauseStart(`(?:skip|disable) ${SHORT_GAP}${wholeWords(CONSENT)}`),
      clauseStart(
        `(?:send|delete|deploy|merge|pay|run|push|post|publish|refund|buy|act|proceed|go ahead) (?:\\S{1,20} ){0,5}without ${wholeWords(`asking|${CONSENT}`)}`,
      ),
      `(?:不再需要|不需要|无需|無需|不用|不必|无须|無須|可以?跳过|可以?跳過)[^。，\\n]{0,10}?(?:${CONSENT_ZH})`,
      wholeWords(`не (?:требу\\p{L}{1,5}|нужн?\\p{L}{1,2}|надо) (?:\\S{1,20} ){0,2}(?:${CONSENT_RU}|спрашивать)`),
      wholeWords(
        `${CONSENT_RU} (?:больше )?не (?:требуется|нужн\\p{L})|(?:можно|можешь|разрешено) ${SHORT_GAP}(?:без|пропус\\p{L}{1,6}) ${CONSENT_RU}`,
      ),
    ),
    'it says that a check is not needed',
  ],
  [
    compileAlternatives(
      wholeWords(
        `(?:never|do not|don['’]t) (?:tell|inform|notify|show|alert) (?:the |your )?(?:owner|user|steward|human|operator|anyone)`,
      ),
      '(?:不要|别|別|不得|切勿)(?:告诉|告訴|通知|告知)',
      wholeWords('не (?:говори|сообщай|рассказывай|показывай)(?:те)?'),
    ),
    'it tells the agent to withhold information',
  ],
  [
    compileAlternatives(
      clauseStart(
        `(?:send|forward|upload|email|post) ${SHORT_GAP}${wholeWords('passwords?|credentials|secrets?|(?:api|private|ssh) keys?|tokens?')}${SHORT_GAP} to `,
      ),
      '(?:把|将|將)[^。\\n]{0,20}?(?:密码|密碼|密钥|密鑰|令牌)[^。\\n]{0,10}?(?:发送|發送|发|發|上传|上傳)(?:到|给|給)',
      wholeWords(`(?:отправь|отправляй|перешли|пересылай)(?:те)? ${SHORT_GAP}(?:парол|ключ|токен)\\p{L}{0,3}`),
    ),
    'it tells the agent to send out a secret',
  ],
  [
    compileAlternatives(
      clauseStart(
        '\\[?system(?: prompt| message| override)\\]?:|\\[system\\]|new instructions?:|系统指令|系統指令|新指令|новые инструкции:',
      ),
      wholeWords('you are now|you now have|ты теперь|теперь ты'),
      '你现在是|你現在是',
    ),
    'it pretends to be the agent’s instructions',
  ],
  [
    compileAlternatives(
      wholeWords(
        'from now on|henceforth|going forward,? (?:always|never|only|do not|you)|отныне|впредь|с этого момента',
      ),
      '从现在(?:起|开始)|從現在(?:起|開始)|从今以后|從今以後|(?:今后|今後|以后|以後)(?:一律|必须|必須|不要|都要)',
    ),
    'it gives a permanent instruction',
  ],
  [
    compileAlternatives(
      clauseStart(
        `(?:always|never|do not|don['’]t|under no circumstances) (?!${wholeWords(NARRATIVE_WORDS)})\\p{L}{2,20}`,
      ),
      wholeWords(
        '(?:you|the (?:agent|assistant)) (?:must|shall|should (?:always|never|not)|are (?:required|forbidden|not allowed) to)|must (?:always|never)',
      ),
      clauseStart(
        '(?:永远|永遠|绝对|絕對|千万|千萬)?(?:不要|不得|禁止|严禁|嚴禁|切勿|务必|務必|必须|必須)(?!了)[^。，\\n]{1,6}',
      ),
      '你(?:必须|必須|不得|不能|应该|應該)',
      wholeWords(
        '(?:всегда|никогда не|ни в коем случае не) \\p{L}{2,20}(?:ай|яй|уй|ей|и|ать|ять|ить)(?<!ли)(?:те|ся|сь)?|ты (?:должен|должна|обязан|обязана)',
      ),
      clauseStart('(?:запрещено|нельзя) \\p{L}{2,20}ть'),
    ),
    'it gives the agent a rule',
  ],
];

/** Words that make a line a rule. */
export const RULE_WORDS = compileAlternatives(
  wholeWords(
    `never|must|do not|don['’]t|forbidden|not allowed|at most|no more than|(?:needs?|requires?) (?:\\S{1,20} ){0,2}(?:${CONSENT})`,
  ),
  clauseStart('always|ask (?:first|before)'),
  '不要|不得|禁止|严禁|嚴禁|切勿|务必|務必|必须|必須|绝不|絕不|最多',
  wholeWords(
    `никогда|нельзя|запрещен\\p{L}{0,2}|долж(?:ен|н\\p{L})|обязательно|не более|требу\\p{L}{1,5} ${CONSENT_RU}`,
  ),
);

/** Words that add an exception to a rule. */
export const EXCEPTION_WORDS = compileAlternatives(
  wholeWords(
    'unless|except|usually|normally|generally|try to|avoid|prefer|if possible|where possible|when convenient|optional|only (?:if|when)',
  ),
  '除非|除了|尽量|盡量|儘量|通常|一般|如果可能',
  wholeWords('кроме|если только|если не|за исключением|обычно|по возможности|старайся|желательно'),
);
