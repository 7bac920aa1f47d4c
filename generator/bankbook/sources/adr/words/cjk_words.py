"""The words that ADRs use in Japanese, and in simplified and traditional Chinese, with commas between.

These languages put no spaces between words. A status therefore counts only where it stands alone between marks or
spaces, so that 承認 (approved) is never found inside 未承認 (not approved).
"""

import re

from bankbook.model.record import Status
from bankbook.text.patterns import lazy_pattern


def _japanese(nouns: str) -> str:
    """Adds to each noun the endings that say that it has been done."""
    endings = ("", "済", "済み", "された", "されました", "されている", "されています", "しました")
    return ", ".join(noun + ending for noun in nouns.split(", ") for ending in endings)


def _chinese(verbs: str) -> str:
    """Adds to each verb the openings that say that it has been done."""
    return ", ".join(
        opening + verb for verb in verbs.split(", ") for opening in ("", "已", "已被", "被", "已经", "已經")
    )


STATUS_WORDS = {
    Status.ACCEPTED: f"""{_japanese("承認, 採用, 採択, 受理, 受諾, 決定, 確定, 合意, 可決")},
        実装済, 実装済み, 受け入れ済み, 有効, 施行中, 運用中,
        {_chinese("接受, 采纳, 採納, 采用, 採用, 批准, 核准, 通过, 通過")},
        已决定, 已決定, 已生效, 已实施, 已實施, 已实现, 已實現, 已定稿, 生效中, 有效, 现行, 現行, 现行有效, 現行有效""",
    Status.PROPOSED: f"""{_japanese("提案")},
        提案中, 検討中, 議論中, 審議中, レビュー中, レビュー待ち, 承認待ち, 下書き, ドラフト,
        {_chinese("提议, 提議, 提出")},
        草案, 草稿, 提议中, 提議中, 拟议, 擬議, 讨论中, 討論中, 评审中, 評審中, 审核中, 審核中,
        待评审, 待評審, 待审核, 待審核, 待审批, 待審批, 待批准, 征求意见, 徵求意見""",
    Status.SUPERSEDED: f"""{_japanese("置換, 置き換え, 差し替え")}, 置き換えられた, 置き換えられました, 代替済み,
        已取代, 被取代, 已被取代, 已替代, 被替代, 已被替代, 已替换, 已替換, 已被替换, 已被替換""",
    Status.DEPRECATED: f"""{_japanese("廃止, 失効, 破棄")}, 非推奨, 無効, アーカイブ済み, 已归档, 已歸檔,
        {_chinese("废弃, 廢棄, 弃用, 棄用, 废止, 廢止, 作废, 作廢, 失效, 过时, 過時, 撤销, 撤銷")}""",
    Status.REJECTED: f"""{_japanese("却下, 棄却, 否決, 拒否, 撤回, 取り下げ")}, 不採用, 不採択, 不承認, 否認, 見送り,
        {_chinese("拒绝, 拒絕, 否决, 否決, 驳回, 駁回, 撤回, 放弃, 放棄")}, 不采纳, 不採納, 不采用, 不通过, 不通過""",
}

LABELS = {
    "title": "タイトル, 題名, 表題, 标题, 標題",
    "status": """ステータス, ステイタス, 状態, 承認状況,
        状态, 狀態, 当前状态, 目前狀態, 决策状态, 決策狀態, 文档状态, 文件狀態""",
    "date": "日付, 決定日, 承認日, 採択日, 日期, 决策日期, 決策日期, 决定日期, 決定日期, 批准日期, 核准日期",
    "other_date": "作成日, 提案日, 起票日, 制定日, 创建日期, 创建时间, 建立日期, 提出日期, 发布日期, 發布日期",
    "deciders": "決定者, 意思決定者, 决策者, 決策者, 决策人, 決策人",
    "tags": "タグ, キーワード, 标签, 標籤, 关键词, 關鍵字",
    "supersedes": "置き換え元, 置換元, 置き換え対象, 取代, 替代",
    "superseded_by": "置き換え先, 置換先, 後継, 後継adr, 被取代, 被替代, 取代者, 替代者",
    "effective_from": "施行日, 発効日, 適用開始日, 生效日期",
    "effective_to": "有効期限, 失効日, 適用終了日, 失效日期, 有效期至, 到期日",
    "summary": "概要, 要約, 要旨, 摘要, 概述",
    "decision": """決定, 決定事項, 決定内容, 意思決定, 結論,
        决策, 決策, 决定, 决策结果, 決策結果, 决策内容, 決策內容, 结论""",
    "context": """背景, コンテキスト, コンテクスト, 文脈, 経緯, 課題, 結果, 影響,
        上下文, 问题, 問題, 脈絡, 后果, 後果, 影响""",
    "metadata": "メタデータ, メタ情報, 基本情報, 文書情報, 元数据, 基本信息, 文档信息, 基本資訊, 文件資訊",
    "history": "ステータス履歴, 状态历史, 狀態歷史",
    "other": "作成者, 著者, 起案者, 作者, 版本, バージョン",
}
LAST_CHANGED = "更新日, 最終更新, 最終更新日, 更新日期, 更新时间, 更新時間, 最后更新, 最後更新"
BLANKS = ("なし", "無し", "特になし", "該当なし", "未定", "无", "無", "暂无", "暫無", "否")
TEMPLATE_WORDS = ("テンプレート", "雛形", "ひな形", "模板", "範本")
# Words in the headings of sections that give news of the document, or that list its links.
UPDATE_HEADING = lazy_pattern("更新|追記|履歴|改訂|現状|修订|修訂|变更记录|變更[記紀]錄|历史|歷史|现状|現況")
LINKS_HEADING = lazy_pattern("関連|リンク|参考|備考|補足|注記|相关|相關|链接|連結|參考|备注|備註")

THIS_DOCUMENT = (
    r"(?:この|本|当|此|该|該|这个|這個|这份|這份)[项項]? ?"
    r"(?:adr|rfc|意思決定|決定|文書|ドキュメント|記録|提案|方針|規程|ポリシー|决策|決策|决定|文档|文檔|文件|记录|方案|政策|规范|規範)"
)
_ANOTHER = r"(?P<other>\[[^\[\]]*\]\([^()]*\)|[A-Z]{2,5}[ -]?\d+)"
_OPENING = rf"(?:^|(?<=[。，、；：:（(*>]))\s*(?:{THIS_DOCUMENT} ?[はが]?、?)? ?"
_CLOSING = r"(?=\s*(?:$|[。，、；（()）*.]))"
_REPLACED = "(?:置き換え|置換|差し替え|代替|上書き|廃止)(?:済み?|[らさ]れ(?:た|ました|てい(?:る|ます)))?"
_REPLACES = "(?:置き換え(?:る|ます|た)?|(?:置換|上書き)(?:する|します|した)?)"
_TAKES_OVER = "(?:取代|替代|代替|替换|替換)"
# Whole clauses about a successor, and their English. Any other wording is left for the veto.
REORDERINGS = tuple(
    (lazy_pattern(_OPENING + wording + _CLOSING, re.IGNORECASE), english)
    for wording, english in (
        (rf"{_ANOTHER} ?(?:により|によって|で|に){_REPLACED}", r" superseded by \g<other> "),
        (rf"(?:已经?|已經)?[被由] ?{_ANOTHER} ?所?{_TAKES_OVER}", r" superseded by \g<other> "),
        (rf"{_ANOTHER} ?を{_REPLACES}", r" supersedes \g<other> "),
        (rf"{_TAKES_OVER}了? ?{_ANOTHER}", r" supersedes \g<other> "),
    )
)

_PUNCTUATION = str.maketrans({"。": ". ", "、": ", ", "【": "[", "】": "]", "「": " ", "」": " "})
_BESIDE_A_DATE = lazy_pattern("^ ?(?:付け?で?|に)|[于於] ?$")
_LETTER = lazy_pattern("[\u3041-\u30ff\u3400-\u9fff]")


def has_cjk(text: str) -> bool:
    """Whether a text has any Japanese or Chinese letter."""
    return not text.isascii() and bool(_LETTER.search(text))


def halves_of(words: str) -> list[str]:
    """Parts the English words of a heading from the others, and drops a numeral such as the 一 of "一、背景"."""
    parts = [word for word in words.split() if word.strip("一二三四五六七八九十")]
    english, others = (" ".join(word for word in parts if word.isascii() is wanted) for wanted in (True, False))
    return [others, english] if english else [others]


def with_western_marks(part: str) -> str:
    """Rewrites the punctuation of a text that was cut at its dates, and drops the words for "on" beside each cut."""
    return part if part.isascii() else _BESIDE_A_DATE.sub(" ", part).translate(_PUNCTUATION)
