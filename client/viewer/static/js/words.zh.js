// Simplified Chinese. What the daemon itself says stays in English.

export default {
  // Views and projects
  Memories: "记忆", Review: "回顾", Activity: "动态", Queue: "队列", Views: "视图",
  Projects: "项目", Project: "项目", "All projects": "全部项目", Global: "全局",
  "Up to date": "已是最新", "Not connected": "未连接", "{0} to do": "还剩 {0} 项", "{0} problems": "{0} 个问题",

  // Types, statuses and counts
  decision: "决定", preference: "偏好", fact: "事实", warning: "警告", summary: "摘要", passage: "片段",
  handoff: "交接", Today: "今天", Yesterday: "昨天",
  active: "有效", superseded: "已被取代", expired: "已过期", archived: "已归档", pinned: "已置顶",
  suggestion: "建议", "It may not be worth keeping": "它不一定值得保留", ignored: "已忽略",
  "{0} memories": "{0} 条记忆", "{0} messages": "{0} 条消息", "{0} passages": "{0} 个片段",
  "{0} best hits": "最相关的 {0} 条", "{0} times": "{0} 次", "just now": "刚刚",
  "and {0} more": "还有 {0} 项",

  // Browsing and searching
  Search: "搜索", Type: "类型", Tag: "标签", Status: "状态",
  "Any type": "全部类型", "Any tag": "全部标签", "Any status": "全部状态",
  Pages: "分页", First: "首页", Previous: "上一页", Next: "下一页", Last: "末页", "{0} of {1}": "第 {0} / {1} 页",
  "Search memories and conversations": "搜索记忆和对话",
  "Press Enter for a closer ranking": "按回车键精细排序",
  "Nothing passes these filters": "没有符合筛选条件的记忆",
  "Try without them, or in another project.": "请去掉筛选条件，或换一个项目。",
  "No memories yet": "还没有记忆",
  "They appear as you work with your assistant. `claude-mem init` reads your history, and `claude-mem remember` adds one now.":
    "与助手对话后，记忆会出现在这里。`claude-mem init` 读取历史记录，`claude-mem remember` 可以立即添加一条。",
  "With suggestions": "包括建议", "Not listed:": "未列出：", "{0} suggested": "{0} 条建议",
  "{0} superseded": "{0} 条已被取代", "{0} expired": "{0} 条已过期", "{0} archived": "{0} 条已归档",
  "{0} hidden by .claude-memignore": "{0} 条被 .claude-memignore 隐藏",
  "A .claude-memignore file hides this project.": "这个项目已被 .claude-memignore 文件隐藏。",
  "Nothing found": "没有找到",
  "Try other words, fewer filters or another project.": "请换个说法、减少筛选条件，或换一个项目。",
  "Clear the filters": "清除筛选", "Look in all projects": "在全部项目中查找",

  // The parts of a score
  "Its score: the sum of the parts": "得分：各项之和", "weak match": "关联较弱",
  "close in meaning": "语义相近", "rank among the hits": "在命中项中的排名",
  "the best hits together": "最佳命中项的整体情况",
  "shared words": "相同的词", "exact text": "原样匹配",
  "words in nearby turns": "前后几轮中的词", "words of the last turns": "最近几轮中的词",
  "answers a similar question": "回答过相似的问题", "the turn before it matches": "它的前文相符",
  "its conversation matches": "所在对话相符", length: "长度",
  "far into a message": "在消息的靠后位置", "names code": "提到具体代码",
  "gives a reason": "给出了原因", "only repeats the prompt": "只是重复提问",
  "is a question": "是一个问题", "said in mid-work": "工作中途所说",
  "said by you": "你说的", "is a plan": "是计划",
  "is a commit": "是提交", "is a memory": "是记忆",
  "is a suggestion": "是建议", "is a summary": "是摘要",
  "the type asked for": "正是所问的类型", "a rule for this task": "适用于这项任务的规则",
  "a cure for this error": "这个错误的解法", "work to continue": "可以继续的工作",
  "recent conversation": "最近的对话", "ends its conversation": "对话的结尾",
  "same branch": "同一分支", "same files": "相同的文件",
  "in the period named": "在所指的时间段内", "the latest": "最新的",
  freshness: "新近", importance: "重要性",
  use: "使用", "said again": "再次提到",
  "marked not useful": "被标为没有用", "names a missing file": "提到的文件已不存在",
  "no longer current": "已不再有效", "replaces a hit": "取代了命中项",
  reranker: "重排模型", "Why:": "原因：",
  "Where the last work stopped": "上次工作停在哪里", "You pinned it": "你置顶了它",
  "It cured this error before": "它解决过同样的错误", "A standing rule": "长期有效的规则",
  "Its failure keeps coming back": "这个失败反复出现", "One of the project's main memories": "项目的主要记忆之一",

  // One memory
  History: "变更历史", "Where it was said": "出处", Details: "详情", Close: "关闭",
  You: "你", Assistant: "助手", "A script": "脚本", "Pasted or forwarded": "粘贴或转发的内容",
  "Show all": "显示全文",
  "Show earlier messages ({0})": "显示更早的消息（{0}）", "Show later messages ({0})": "显示之后的消息（{0}）",
  "Missing file": "已不存在的文件", "Times not useful": "被标为没有用的次数",
  "A command failed, and then one worked": "一条命令失败后，另一条成功了",
  "From an assistant's own notes": "来自助手自己的笔记", "The assistant saved it": "由助手保存",
  Said: "时间", Origin: "来源", Situation: "情境", Key: "键", Tags: "标签", Importance: "重要性",
  Confidence: "可信度", "Times said": "提到次数", "Times asked for": "查询次数", "Last used": "上次使用",
  Expires: "过期时间", Conversation: "对话",
  "You said it": "你说的", "The assistant said it": "助手说的",
  "Put together from the conversation": "由对话内容整理而成",
  "A language model wrote it": "由语言模型写成", "Saved or edited directly": "直接保存或编辑",
  "A .claude-memignore file hides this conversation.": "这段对话已被 .claude-memignore 文件隐藏。",
  "No stored conversation holds it.": "它不在任何已保存的对话中。",

  // Changing it
  Edit: "编辑", Pin: "置顶", Unpin: "取消置顶", Renew: "续期", Restore: "恢复", Forget: "遗忘",
  "Edit memory": "编辑记忆", Text: "内容", "Tags, with commas between": "标签，用逗号分隔",
  Save: "保存", Cancel: "取消", "Saved.": "已保存。", "Unpinned.": "已取消置顶。", "Forgotten.": "已遗忘。",
  "Pinned. It comes first in the brief.": "已置顶，它会排在项目简报的最前面。",
  "Renewed. It counts as just used, and does not expire.": "已续期，视为刚刚用过，且不再过期。",
  "Renewed. It counts as just used, and keeps its expiry.": "已续期，视为刚刚用过，过期时间不变。",
  Keep: "保留", "Kept. It is no longer a suggestion.": "已保留，它不再只是建议。",
  Archive: "归档", Undo: "撤销", "Archived {0}.": "已归档 {0}。", "Restored {0}.": "已恢复 {0}。",
  Move: "移动", "Move to": "移动到", "Move {0}": "移动 {0}", "Moved {0}.": "已移动 {0}。",
  "A global memory holds in every project.": "全局记忆在每个项目中都有效。",
  Select: "选择", "Select all": "全选", Clear: "取消选择", "{0} selected": "已选 {0} 条",
  edited: "编辑过", "saved directly": "直接保存", "in a conversation": "对话中的文字",
  "Records of commands and files that go with them: {0}.": "一并删除的命令和文件记录：{0} 条。",
  "Forget for good?": "永久遗忘？", "Forget for good": "永久遗忘",
  "This erases {0} and the text in {1}. It cannot be undone.": "将删除 {0}，以及 {1}中的相关文字，且无法撤销。",
  "The assistants' own transcripts may still hold the text.": "助手自己的对话记录中可能仍留有这些文字。",

  // Review
  Period: "时间范围", "Unused for {0} days": "{0} 天未使用", "last used": "上次使用",
  "These are suggestions, have expired, or were not asked for in a while. Renew what still holds, and forget what does not.":
    "这些记忆或是建议，或已过期，或很久没有用到。仍然成立的请续期，不再成立的可以遗忘。",
  "Nothing to review": "没有需要回顾的记忆",
  "No memory has gone unused for that long. Try a shorter period.": "没有记忆闲置这么久，可以缩短时间范围。",

  // Activity
  "Capture over time": "收录趋势", "All time": "全部时间", "The last year": "最近一年",
  "The last 90 days": "最近 90 天", "The last 30 days": "最近 30 天",
  "By day": "按天", "By week": "按周", "By month": "按月", "By year": "按年",
  Injected: "注入记录", "Recalled most": "最常召回", "Never recalled": "从未召回", "Show more": "显示更多",
  Captured: "收录",
  "What your assistant was given from memory, under the prompt of that time.":
    "助手从记忆中得到的内容，列在当时的提问之下。",
  "as the brief, at the start or after a compaction": "作为项目简报，在对话开始或压缩之后",
  "for this prompt": "针对这次提问", "after a command failed": "在命令失败之后",
  "A .claude-memignore file hides what was given.": "所提供的内容已被 .claude-memignore 文件隐藏。",
  "A prompt that is not stored": "未保存的提问", "The conversation": "查看对话",
  "{0} likely to help": "有用的可能性 {0}", "Not useful": "没有用",
  "Noted. It will be given less readily.": "已记下，以后会更少提供它。", "Taken back.": "已撤销。",
  "Nothing captured yet": "还没有收录任何内容",
  "`claude-mem init` reads the history that is on disk.": "`claude-mem init` 会读取磁盘上的历史记录。",
  "Nothing injected yet": "还没有注入过",
  "`claude-mem connect` lets your assistant recall. What it is given shows here.":
    "运行 `claude-mem connect` 后助手就能召回记忆，它收到的内容会显示在这里。",
  "Nothing recalled yet": "还没有召回过",
  "A memory counts as recalled when it is injected or asked for.": "记忆被注入或查询时，就算一次召回。",
  "Nothing here": "这里是空的",
  "No active memory is waiting for its first recall.": "没有从未被召回的有效记忆。",

  // Conversations
  "{0} conversations": "{0} 段对话", "No conversations here": "这里还没有对话", Untitled: "无标题",
  "Changed file or folder": "改动的文件或目录", Branch: "分支", From: "从", Until: "到",
  Handoff: "交接", Commits: "提交", "Changed files": "改动的文件", "Last message": "最后一条消息",
  "What was said": "对话内容", Goal: "目标", "Not answered yet": "尚未回答",
  "Last asked": "最后的请求", "Ended on": "停在", Done: "已完成",
  "Pull request": "合并请求", "Last commit": "最后的提交", Failed: "失败", Files: "文件", Earlier: "更早",

  // Rules and cures
  "Rules and cures": "规则与解法", Rules: "规则", Cures: "解法",
  said: "说过", seen: "遇到过", given: "已提供", "needed again": "再次需要", "for: {0}": "用于：{0}",
  commit: "提交", pr: "合并请求", review: "评审", test: "测试", release: "发布", plan: "计划",
  docs: "文档", deps: "依赖", code: "代码",
  "How you told the assistant to work. One is needed again when you repeat it after it was given.":
    "你对助手工作方式的要求。规则提供给助手后你又重申一次，就算再次需要。",
  "No rules yet. Say one to your assistant, or add one with `claude-mem remember`.":
    "还没有规则。可以直接告诉助手，或用 `claude-mem remember` 添加。",
  "What worked after a command failed. One is needed again when the failure comes back after it was given.":
    "命令失败后奏效的办法。解法提供给助手后同样的失败再次出现，就算再次需要。",
  "No cures yet. They are found in the commands that your assistant runs.": "还没有解法。解法来自助手运行过的命令。",

  // Queue
  "Memories of any status": "各种状态的记忆",
  Conversations: "对话", Messages: "消息", Passages: "片段", Problems: "问题", Daemon: "守护进程",
  "Work to do": "待办任务", "Try again": "重试", "Trying again.": "正在重试。",
  "All done. New conversations are read as they happen.": "全部完成。新的对话会随时读取。",
  "Prepare the embedding model": "准备向量模型", "Read transcripts": "读取对话记录",
  "Embed passages and memories": "为片段和记忆生成向量", "Extract memories": "提取记忆",
  "Look for changed decisions": "查找已改变的决定", "Mark outdated passages": "标记过时的片段",
  "Summarize conversations": "生成对话摘要", "Prepare the reranking model": "准备重排模型",
  "Prepare the sentence classifier": "准备句子分类模型", "Read the assistants' own notes": "读取助手自己的笔记",
  "Erase the text of ignored projects": "清除已忽略项目的文字", "Cut messages into passages": "把消息切分成片段",
  "Look for cures": "查找解法", "Look for files that have gone": "查找已不存在的文件",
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
  "Select the row": "选择这一条", "Select as you move": "边移动边选择", "Undo archiving": "撤销归档",
  "Close, or clear the selection": "关闭，或取消选择",

  // Outages
  "This cannot be shown": "无法显示", "Start it again": "重新启动", "Starting…": "正在启动…",
  "Loading…": "正在加载…",
  "The daemon is not answering, so this page may be out of date. `claude-mem daemon stop` ends it.":
    "守护进程没有响应，页面内容可能已经过时。`claude-mem daemon stop` 可以结束它。",
  "The viewer has stopped.": "查看器已停止。",
  "The viewer has stopped. Run `claude-mem ui` and open the address that it prints.":
    "查看器已停止。请运行 `claude-mem ui`，并打开它给出的地址。",
  "The daemon has gone away. Nothing is captured or recalled until it runs again.":
    "守护进程已停止。在它重新运行之前，不会收录或召回任何内容。",
};
