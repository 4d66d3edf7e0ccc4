// Simplified Chinese. What the daemon itself says stays in English.

export default {
  // Views and projects
  Memories: "记忆", Review: "回顾", Activity: "动态", Queue: "队列", Views: "视图",
  Projects: "项目", Project: "项目", "All projects": "全部项目", Global: "全局",
  "Up to date": "已是最新", "Not connected": "未连接", "{0} to do": "还剩 {0} 项", "{0} problems": "{0} 个问题",

  // Types, statuses and counts
  decision: "决定", preference: "偏好", fact: "事实", warning: "警告", summary: "摘要", passage: "片段",
  active: "有效", superseded: "已被取代", expired: "已过期", archived: "已归档", pinned: "已置顶",
  "{0} memories": "{0} 条记忆", "{0} messages": "{0} 条消息", "{0} passages": "{0} 个片段",
  "{0} best hits": "最相关的 {0} 条", "{0} times": "{0} 次", "just now": "刚刚",

  // Browsing and searching
  Search: "搜索", Type: "类型", Tag: "标签", Status: "状态",
  "Any type": "全部类型", "Any tag": "全部标签", "Any status": "全部状态",
  Pages: "分页", Newest: "最新", Newer: "较新", Older: "较早", Oldest: "最早", "{0} of {1}": "第 {0} / {1} 页",
  "Search memories and conversations": "搜索记忆和对话",
  "Press Enter for a closer ranking": "按回车键精细排序",
  "Nothing passes these filters": "没有符合筛选条件的记忆",
  "Try without them, or in another project.": "请去掉筛选条件，或换一个项目。",
  "No memories yet": "还没有记忆",
  "They appear as you work with your assistant. `claude-mem init` reads your history, and `claude-mem remember` adds one now.":
    "与助手对话后，记忆会出现在这里。`claude-mem init` 读取历史记录，`claude-mem remember` 可以立即添加一条。",
  "Nothing found": "没有找到",
  "Try other words, fewer filters or another project.": "请换个说法、减少筛选条件，或换一个项目。",
  "Clear the filters": "清除筛选", "Look in all projects": "在全部项目中查找",

  // The parts of a score
  "other language": "跨语言",
  "It is in another language, so its meaning counts in place of words": "它用的是另一种语言，所以用语义代替关键词计分",
  meaning: "语义", words: "关键词", reranker: "重排", freshness: "新近", importance: "重要性",
  use: "使用", type: "类型", "replaces a hit": "取代了命中项",
  "words nearby": "附近的词", "The query's words in the turns around it": "前后几轮对话中含有的查询词",
  question: "提问", "It answers a turn that matches": "它回答的那一轮与查询相符",
  "earlier turn": "前文", "How well the speaker's turn before it matches": "同一方的上一轮与查询有多相符",
  conversation: "所在对话", "How well the best of its conversation matches": "所在对话中最相符的内容有多相符",
  brevity: "过短", "A very short text says little": "很短的文字信息量少",
  depth: "位置靠后", "It is far into a long message": "它在一条长消息的靠后位置",
  period: "时间段", "It was said in the period that the query names": "它出自查询所指的时间段",
  latest: "最近", "The query asks for the latest": "查询问的是最近的情况",
  exact: "原样匹配", "It holds the query's literal text": "它原样含有查询中的文字",
  interim: "中途发言", "The assistant went on to say more": "助手随后还有下文",
  "Its score: the sum of the parts": "得分：各项之和",
  "How close its meaning is to the query's": "与查询的含义有多接近",
  "The query's words that it holds; rare ones count for more": "含有查询中的哪些词，越少见的词分量越重",
  "How well it answers, to a model that read both": "重排模型认为它在多大程度上回答了查询",
  "How lately it was said": "说出的时间有多近",
  "Its importance; the most when pinned": "它的重要性，置顶时最高",
  "How often it was asked for or said again": "被查询或再次提到的次数",
  "Whether the query asks for this type": "查询问的是不是这种类型",
  "Something later replaced it": "它已被后来的记忆取代",
  "It replaced something that the query found": "它取代了查询命中的内容",

  // One memory
  History: "变更历史", "Where it was said": "出处", Details: "详情", Close: "关闭",
  You: "你", Assistant: "助手", "Show all": "显示全文",
  Said: "时间", Origin: "来源", Situation: "情境", Key: "键", Tags: "标签", Importance: "重要性",
  Confidence: "可信度", "Times said": "提到次数", "Times asked for": "查询次数", "Last used": "上次使用",
  Expires: "过期时间", Conversation: "对话",
  "You said it": "你说的", "The assistant said it": "助手说的",
  "A language model wrote it": "由语言模型写成", "Saved or edited directly": "直接保存或编辑",
  "A .claude-memignore file hides this conversation.": "这段对话已被 .claude-memignore 文件隐藏。",
  "No stored conversation holds it.": "它不在任何已保存的对话中。",

  // Changing it
  Edit: "编辑", Pin: "置顶", Unpin: "取消置顶", Renew: "续期", Restore: "恢复", Forget: "遗忘",
  "Edit memory": "编辑记忆", Text: "内容", "Tags, with commas between": "标签，用逗号分隔",
  Save: "保存", Cancel: "取消", "Saved.": "已保存。", "Unpinned.": "已取消置顶。", "Forgotten.": "已遗忘。",
  "Pinned. It comes first in the brief.": "已置顶，它会排在项目简报的最前面。",
  "Renewed. It counts as just used, and does not expire.": "已续期，视为刚刚用过，且不再过期。",
  "Restored. It is active again.": "已恢复，它重新生效了。",
  "Forget for good?": "永久遗忘？", "Forget for good": "永久遗忘",
  "This erases {0} and the text in {1}. It cannot be undone.": "将删除 {0}，以及 {1}中的相关文字，且无法撤销。",
  "The assistants' own transcripts may still hold the text.": "助手自己的对话记录中可能仍留有这些文字。",

  // Review
  Period: "时间范围", "Unused for {0} days": "{0} 天未使用", "last used": "上次使用",
  "These have expired, or nobody has asked for them in a while. Renew what still holds, and forget what does not.":
    "这些记忆已经过期，或者很久没有用到。仍然成立的请续期，不再成立的可以遗忘。",
  "Nothing to review": "没有需要回顾的记忆",
  "No memory has gone unused for that long. Try a shorter period.": "没有记忆闲置这么久，可以缩短时间范围。",

  // Activity
  "Capture over time": "收录趋势", "All time": "全部时间", "The last year": "最近一年",
  "The last 90 days": "最近 90 天", "The last 30 days": "最近 30 天",
  "By day": "按天", "By week": "按周", "By month": "按月", "By year": "按年",
  Injected: "注入记录", "Recalled most": "最常召回", "Never recalled": "从未召回", "Show more": "显示更多",
  "as the brief": "作为项目简报", "for a prompt": "针对一次提问",
  "A conversation that is not stored": "未保存的对话",
  "Nothing captured yet": "还没有收录任何内容",
  "`claude-mem init` reads the history that is on disk.": "`claude-mem init` 会读取磁盘上的历史记录。",
  "Nothing injected yet": "还没有注入过",
  "`claude-mem connect` lets your assistant recall. What it is given shows here.":
    "运行 `claude-mem connect` 后助手就能召回记忆，它收到的内容会显示在这里。",
  "Nothing recalled yet": "还没有召回过",
  "A memory counts as recalled when it is injected or asked for.": "记忆被注入或查询时，就算一次召回。",
  "Nothing here": "这里是空的",
  "No active memory is waiting for its first recall.": "没有从未被召回的有效记忆。",

  // Queue
  Conversations: "对话", Messages: "消息", Passages: "片段", Problems: "问题", Daemon: "守护进程",
  "Work to do": "待办任务", "Try again": "重试", "Trying again.": "正在重试。",
  "All done. New conversations are read as they happen.": "全部完成。新的对话会随时读取。",
  "Prepare the embedding model": "准备向量模型", "Read transcripts": "读取对话记录",
  "Embed passages and memories": "为片段和记忆生成向量", "Extract memories": "提取记忆",
  "Look for changed decisions": "查找已改变的决定", "Mark outdated passages": "标记过时的片段",
  "Summarize conversations": "生成对话摘要", "Prepare the reranking model": "准备重排模型",
  "Refine with the language model": "用语言模型提炼",
  "Last progress": "最近进展", "Failed jobs": "失败的任务", "Unreadable lines": "无法读取的行",
  "Embedding model": "向量模型", "Language model": "语言模型", Watching: "监视的目录",
  Config: "配置", Database: "数据库", Release: "版本",
  ready: "就绪", loading: "加载中", unavailable: "不可用", off: "关闭",
  "{0} of {1} tokens today": "今日已用 {0} / {1} 个 token",
  "No transcript folder exists yet. `watch_folders` in the config adds one.":
    "还没有对话记录目录，可以在配置的 `watch_folders` 中添加。",

  // The keyboard
  Keyboard: "快捷键", "Next or previous row": "下一条或上一条", "Open the row": "打开这一条",
  "Pin or unpin": "置顶或取消置顶", "Renew or restore": "续期或恢复", "Go to a view": "切换视图",

  // Outages
  "This cannot be shown": "无法显示", "Start it again": "重新启动", "Starting…": "正在启动…",
  "The viewer has stopped.": "查看器已停止。",
  "The viewer has stopped. Run `claude-mem ui` and open the address that it prints.":
    "查看器已停止。请运行 `claude-mem ui`，并打开它给出的地址。",
  "The daemon has gone away. Nothing is captured or recalled until it runs again.":
    "守护进程已停止。在它重新运行之前，不会收录或召回任何内容。",
};
