// The claude-mem plugin for OpenCode 1 and 2. `claude-mem connect` writes this file anew, and
// `claude-mem disconnect` deletes it. It adds our MCP server, and turns OpenCode's events into
// calls of our hook.

import { exec } from "node:child_process";

const SETTINGS = {};

const NAME = "claude-mem";
const MCP = { type: "local", ...SETTINGS.mcp };
const SHELL_TOOLS = ["bash", "shell"];
const TIMEOUT_MS = 5000;
const started = new Set();

/** What to inject, or "". It never throws, which would stop the user's turn. */
async function ask(event, session, fields) {
  const stdin = {
    hook_event_name: event,
    session_id: session.id,
    cwd: session.location?.directory ?? session.directory,
    agent_id: session.parentID && session.id,
    ...fields,
  };
  try {
    const stdout = await new Promise((resolve) => {
      const hook = exec(SETTINGS.hook, { timeout: TIMEOUT_MS }, (_, printed) => resolve(printed));
      hook.stdin.on("error", () => {}).end(JSON.stringify(stdin));
    });
    return JSON.parse(stdout).additionalContext;
  } catch {
    return "";
  }
}

async function recall(session, prompt) {
  if (!session || session.parentID || !prompt) return ""; // a sub-agent's prompts are not the user's
  if (!started.has(session.id)) {
    started.add(session.id);
    await ask("SessionStart", session);
  }
  return ask("UserPromptSubmit", session, { prompt });
}

function failed(tool, result) {
  return SHELL_TOOLS.includes(tool) && Boolean(result?.exit);
}

async function cure(session, input, error) {
  return session ? ask("PostToolUseFailure", session, { tool_name: "Bash", tool_input: input, error }) : "";
}

async function version1({ client }) {
  const find = (id) => client.session.get({ path: { id } }).then(({ data }) => data, () => null);
  return {
    async config(config) {
      config.mcp = { [NAME]: MCP, ...config.mcp };
    },
    async "chat.message"({ sessionID }, { message, parts }) {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const text = await recall(await find(sessionID), typed.map((part) => part.text).join("\n"));
      if (!text) return;
      const id = `${parts.at(-1).id}m`; // parts are ordered by their ids
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    async "tool.execute.after"({ tool, sessionID, args }, result) {
      if (!failed(tool, result?.metadata)) return;
      const text = await cure(await find(sessionID), args, result.output);
      if (text) result.output += `\n\n${text}`;
    },
  };
}

async function version2(context) {
  if (!context.session) return; // version 1 calls this too
  const find = (sessionID) => context.session.get({ sessionID }).catch(() => null);
  await context.mcp.transform((servers) => {
    if (!servers.get(NAME)) servers.set(NAME, MCP);
  });
  await context.session.hook("prompt", async ({ sessionID, prompt, delivery }) => {
    const text = await recall(await find(sessionID), prompt.text);
    if (text) await context.session.synthetic({ sessionID, text, delivery, resume: false }).catch(() => {});
  });
  await context.tool.hook("execute.after", async (call) => {
    if (!failed(call.tool, call.result?.output)) return;
    const text = await cure(await find(call.sessionID), call.input, call.result.output.output);
    if (text) call.result = { ...call.result, content: [...call.result.content, { type: "text", text }] };
  });
}

export default { id: NAME, server: version1, setup: version2 };
