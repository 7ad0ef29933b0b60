// Hands each of Copilot's prompts to "approvalbot hook copilot", and its answer back.
// It decides nothing: whatever fails here, the terminal's own prompt stays up.
// Stdout belongs to Copilot, so nothing may be printed there.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { joinSession } from "@github/copilot-sdk/extension";

/** @typedef {import("@github/copilot-sdk/extension").SessionEvent} SessionEvent */

const hookCommand = ["approvalbot"];

/** The events that say how a turn goes. */
const reported = ["user.message", "session.idle", "session.error", "abort"];

/**
 * The input of each prompt's hook, by request id. It stays open for as long as the prompt is up.
 * @type {Map<string, import("node:stream").Writable>}
 */
const waiting = new Map();

let cwd = process.cwd();
let lastMessage = "";
let queue = Promise.resolve();

// Copilot sends prompts only to an extension that has a handler. This one abstains,
// because it is not told the request's id.
const session = await joinSession({ onPermissionRequest: () => ({ kind: "no-result" }) });

/** A session that is resumed gets a new name, and so has no grants, even if Copilot was killed. Cards show the name's end. */
const sessionName = randomUUID() + session.sessionId;

session.on((event) => enqueue(() => handle(event)));
process.once("SIGTERM", () => enqueue(() => report("session.shutdown").finally(() => process.exit(0))));

/**
 * Runs steps one at a time, so that the hook hears of events in their order.
 * @param {() => Promise<void>} step
 */
function enqueue(step) {
  queue = queue.then(step).catch(complain);
}

/** @param {SessionEvent} event */
async function handle(event) {
  const { requestId = "", content } = event.data;
  if (event.type === "permission.requested") {
    await ask(requestId, event);
  } else if (event.type === "permission.completed") {
    waiting.get(requestId)?.end(endingOf(event));
    waiting.delete(requestId);
  } else if (event.type === "assistant.message" && !event.agentId) {
    lastMessage = content ?? "";
  } else if (reported.includes(event.type)) {
    await refreshDirectory();
    await report(event.type, event.agentId);
  }
}

/**
 * Starts the hook for a prompt, and does not wait for its answer.
 * @param {string} requestId
 * @param {SessionEvent} event
 */
async function ask(requestId, event) {
  await refreshDirectory();
  const payload = { ...event, session_id: sessionName, cwd };
  const hook = startHook("--held-open");
  hook.stdin.write(JSON.stringify(payload) + "\n");
  waiting.set(requestId, hook.stdin);
  text(hook.stdout)
    .then((reply) => answer(requestId, reply))
    .catch(complain);
}

/**
 * @param {string} requestId
 * @param {string} reply What the hook printed. Nothing means no decision.
 */
async function answer(requestId, reply) {
  const wasWaiting = waiting.delete(requestId);
  if (wasWaiting && reply !== "") {
    await session.rpc.permissions.handlePendingPermissionRequest({ requestId, result: JSON.parse(reply) });
  }
}

/**
 * Returns the hook's word for why a prompt is gone.
 * @param {SessionEvent} completion
 */
function endingOf(completion) {
  if (completion.data.result?.kind === "cancelled") {
    return "over\n";
  }
  return completion.data.decisionSource === "unattended_fallback" ? "" : "answered\n";
}

/**
 * Tells the hook of an event, and waits until it has passed that on.
 * @param {string} type
 * @param {string} [agentId]
 */
async function report(type, agentId) {
  const payload = {
    hook_event_name: type,
    session_id: sessionName,
    agent_id: agentId,
    cwd,
    last_assistant_message: type === "session.idle" ? lastMessage : undefined,
  };
  const hook = startHook();
  hook.stdin.end(JSON.stringify(payload));
  await once(hook, "exit");
}

/** Asks for the session's folder anew, because /cwd moves it. */
async function refreshDirectory() {
  const { workingDirectory } = await session.rpc.metadata.snapshot();
  cwd = workingDirectory;
}

/** @param {string[]} flags */
function startHook(...flags) {
  const [program, ...args] = hookCommand;
  const hook = spawn(program, [...args, ...flags], { stdio: ["pipe", "pipe", "inherit"] });
  hook.on("error", complain);
  hook.stdin.on("error", () => {}); // a hook that has ended needs no more input
  return hook;
}

/**
 * Logs only the kind of an error, since its message could hold request text.
 * @param {NodeJS.ErrnoException} error
 */
function complain(error) {
  console.error(`approvalbot: no decision: ${error.code ?? error.name}; run approvalbot doctor`);
}
