// What a heading says about the lines under it.
import { anyOf, SCHEDULE, words } from './pattern-parts.ts';

/** Every statement under such a heading is a rule. */
export const RULE_HEADING = anyOf(
  words(
    "rules?|polic(?:y|ies)|principles?|guidelines?|boundaries|constraints?|guardrails?|protocols?|red lines?|safety|mandatory|must|never|always|do not|don'ts?|directives?|standing orders?|instructions|conventions?|etiquette|non-negotiables?|tone|style|preferences?|requirements|checklist|permissions|restrictions",
  ),
  '[规規][则則范範矩]|原[则則]|[准準守][则則]|[铁鐵纪紀]律|[红紅底][线線]|禁[止忌]|必[须須]|[约約][定束]|注意事[项項]|[边邊]界|偏好|要求|自查|[风風]格|禁令|[语語][气氣]|[检檢]查清[单單]|[协協][议議]|[权權]限|指令',
  '규칙|원칙|정책|금지|지침|규약|수칙|규율|가드레일|말투|선호|체크리스트|권한|チェックリスト|権限|ルール|方針|制約|規約|ポリシー|口調|好み|注意点',
  'правил|принцип|запре[тщ]|ограничени|политик|протокол|регламент|обязательн|границ|безопасност|стиль|предпочтени|требовани',
);

/** Such a section says how to do things, and mixes that with facts. */
export const ADVICE_HEADING = anyOf(
  words(
    'lessons?|learn(?:ed|ings)|workflows?|procedures?|process|routines?|habits|communication|how (?:to|i|we)|tips|gotchas|best practices',
  ),
  '^[^a-zа-я]{0,6}(?:when|before|after|if|когда|если|перед|при) ',
  '(?:[时時前]|とき|場合| 때| 시)[)）]?$',
  SCHEDULE,
  words('strategy|format|strategies|стратеги[а-я]|формат'),
  '策略|[机機]制|方式|格式|步[骤驟]|전략|방식|형식|戦略|形式',
  '教[训訓]|[经經][验驗]|流程|[习習][惯慣]|[沟溝]通|교훈|절차|커뮤니케이션|소통|手順|フロー|学び|урок|порядок|процесс|общени',
);

/** The heading of a list of things to check. */
export const CHECKS_HEADING = anyOf(
  words('checks?|checklist|monitoring'),
  '[检檢巡自]查|巡[检檢]|[监監][控視]|점검|체크|チェック|проверк|чек-?лист|мониторинг',
);

/** Says that what follows does not bind the agent. */
export const RETIRED_HEADING = anyOf(
  words('old|former|previous|obsolete|outdated|deprecated|retired|archived?|optional|suggested|ignored?|examples?'),
  '[旧舊]|[废廢廃][弃棄止]|[过過][时時期]|[归歸][档檔]|可[选選]|[参參]考|폐기|폐지|이전|참고|任意|стар[ыо]|устаре|архив|необязательн',
);

/** The heading of a log, a status report or a list of things to do once. */
export const RECORD_HEADING = anyOf(
  String.raw`^[^a-zа-я]{0,6}\d{4}[-/.年]\d`,
  words(
    'to-?dos?|next (?:steps?|actions?)|backlog|roadmap|status(?! (?!updates?|summary|reports?|as |of |log|snapshot)[a-z])|progress|history|changelog|completed|findings|ideas|assignments|week of|this (?:week|month)',
  ),
  '待[办辦]|[计計][划劃]|[状狀][态態](?![检檢监監])|[进進][展度]|下一步|[发發][现現]|本[周週月]|已完成|할 ?일|현황|이력|進捗|履歴|状況',
  words('статус|планы?|история|сделано|идеи|прогресс'),
);
