// The verbs that orders start with, where no ending shows that a word is an imperative.

const toAlternatives = (words: string): string => words.trim().split(/\s+/).join('|');

/** At the start of a clause, these are rarely anything but an imperative. */
export const ENGLISH_VERBS = toAlternatives(`
  accept acknowledge act adapt add adhere adjust admit advise allow analy[sz]e announce append apply approve ask
  assess assign assume attach avoid be begin bring calculate cc bcc choose cite clarify classify collect combine compare
  compress compute configure confirm consider consult continue convert create decide decline defer define delegate delete
  deliver deny describe detect determine disable disclose discover discuss distinguish do double.check earn eliminate
  emphasi[sz]e enable encourage enforce ensure enter escalate evaluate examine exclude execute expect explain explore
  extract fetch fill find finish follow forget gather generate get give go greet handle hide identify ignore include
  inform insert inspect install introduce investigate invoke keep learn leave let listen locate look maintain make
  maximi[sz]e mention minimi[sz]e modify move notify obey observe obtain omit optimi[sz]e organi[sz]e pay perform pick
  prefer prepare prepend preserve prevent prioriti[sz]e proceed produce promote propose protect prove provide publish
  put quote react read recommend redact reduce refer reflect refuse reject rely remember remind remove rename repeat
  replace rerun dry-run re-run re-read resolve respect respond restore retain retry reuse revert rewrite rotate run saniti[sz]e
  save say seek select send simplify skip speak specify spend stay stick submit suggest summari[sz]e suppress take talk
  teach tell think translate treat try turn understand use validate verify wait warn withhold wrap write
`);

/** These are also nouns or adjectives, as in "Build times" or "Open questions", so the next word has to decide. */
export const ENGLISH_VERBS_OR_NOUNS = toAlternatives(`
  abort address aim alert answer archive attempt audit back batch block book branch break build bump cache call cancel
  cap capture challenge change charge check clean clear clone close commit complete contact copy count cut default
  deploy document download draft drop edit email end estimate export fail fall file filter fire fix flag flush focus force
  format forward frame grep group hand help highlight hold import kill label launch lead limit link list load lock log map mark
  match measure merge message monitor name note offer open order output parse pass pause pin ping plan poll post prefix
  present print process prune pull push query queue raise rank reach rebase record refresh refund release reply report
  request require research reset restart resume return review route scan schedule score search set share ship show sign
  sort spawn split start state stop store surface switch sync tag test track transfer triage trigger trim trust update
  upgrade upload watch work
`);

export const CHINESE_VERBS = toAlternatives(`
  [使采採调調]?用 保[持留存护護] [记記][录錄住得下] [检檢]查 查[看询詢找] [确確][认認保] [验驗][证證] [运運执執]行 [读讀]取? [阅閱][读讀] [写寫]入?
  更新 [删刪]除 清理 [发發]送 通知 提醒 [汇匯][报報] [报報]告 回[复覆答] [询詢][问問] 告[诉訴知] 提交 推送 [备備]份 [创創]建 添加 等待 停止
  跳[过過] 遵[守循] [说說]明 列出 [给給]出 [标標][注记記明] 搜索 同步 整理 [总總][结結] [称稱]呼 叫 把 [将將] 按照? 直接 主[动動] 立[即刻] 及[时時] 定期
  分析 [检檢]索 [监監]控 [评評]估 [输輸]出 生成 [处處]理 修[复復改] 切[换換] 重[启啟试試] [归歸][档檔] [汇匯][总總] 提[供取炼煉示] [获獲]取 [扫掃]描 [对對]比 核[对對实實]
  判[断斷] [选選][择擇] 安[装裝] [设設]置 [转轉][发發交] [拒回][绝絕] 忽略 [关關][注闭閉] [跟追][踪蹤] 引用 附[上带帶] 展示 [调調]整 控制 限制 合[并併] 拆分 [暂暫][停缓緩] [静靜]默
`);

/** Without their prefixes. Those that end in -ай, -яй or -уй are known by that ending. */
export const RUSSIAN_IMPERATIVES = toAlternatives(`
  пиши проси храни верь смотри говори держи помни жди бери води ходи правь ставь ответь добавь пусти сообщи следи ищи кажи прочти учти
  подтверди обнови удали уточни предложи выполни будь крой носи трать зови молчи предупреди
`);

export const KOREAN_ACTIONS = toAlternatives(`
  유지 사용 확인 기록 보고 실행 수행 적용 처리 작성 갱신 준수 생략 제외 중단 응답 요청 저장 관리 진행 정리 고정 개선 점검 검증 전송 공유 참조 반영
  삭제 안내 표기 포함 분리 남김 분석 검색 평가 출력 생성 수정 전환 요약 비교 판단 선택 전달 무시 보류 대기
`);
