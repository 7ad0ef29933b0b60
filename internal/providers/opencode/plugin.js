// This plugin hands each of OpenCode's prompts to "approvalbot hook opencode", and
// passes the reply back. It judges nothing. If it fails, the terminal's prompt stands.
// With the guard on it hands over each tool call too, and a failure refuses the call.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { homedir } from "node:os";
import { setTimeout as pause } from "node:timers/promises";

const hookCommand = ["approvalbot"];
const guarded = false;

/**
 * @typedef {object} Body What an event says.
 * @property {string} [id] Of a prompt.
 * @property {string} [sessionID]
 * @property {string} [requestID] The prompt that was answered.
 * @property {string} [reply] How it was answered.
 * @property {{callID: string}} [tool] The call that asks, in OpenCode 1.
 * @property {{messageID: string, id: string}} [source] The same in OpenCode 2.
 * @property {{id: string}} [info] A deleted session.
 * @property {{sessionID: string}} [form]
 * @property {{type: string, sessionID: string}} [part] A piece of a message, in OpenCode 1.
 *
 * @typedef {{type: string, properties?: Body, data?: Body, location?: {directory: string}}} Event
 * @typedef {{parentID?: string, agent?: string, location?: {directory: string}}} Session
 * @typedef {{id?: string, tool?: string, state?: {status: string, input?: unknown}}} Call
 * @typedef {{reply?: string, message?: string, answers?: string[][], stop?: boolean}} Reply
 * @typedef {{sessionID: string, id: string, tool: string, input: unknown}} Start A tool call that has not yet run.
 *
 * @typedef {object} Line What differs between OpenCode 1 and 2.
 * @property {string} directory
 * @property {(id: string) => Promise<Session | undefined>} session
 * @property {(body: Body) => Promise<Call[] | undefined>} calls The tool calls that have a prompt's call id.
 * @property {(event: Event, reply: Reply) => Promise<unknown>} answer
 * @property {(id: string) => Promise<unknown>} interrupt Ends a session's turn.
 *
 * @typedef {object} Prompt One of OpenCode's, or a call that the guard has yet to release.
 * @property {string} session
 * @property {import("node:stream").Writable} [hookInput]
 * @property {boolean} [swept] We rejected another prompt of its session, so OpenCode rejects this one too.
 */

const asking = ["permission.asked", "question.asked"];
const answered = ["permission.replied", "question.replied", "question.rejected"];
const ending = [
  "session.idle",
  "session.deleted",
  "session.execution.succeeded",
  "session.execution.failed",
  "session.execution.interrupted",
];
const news = [...ending, "session.status", "session.error", "session.execution.started", "form.created"];

const guardFailed =
  `approvalbot could not check this call, so it has not run: ${hookCommand[0]} is missing, or has failed. ` +
  `Tell the user to run "approvalbot doctor", and do not try another way.`;

const ignore = () => undefined;

/** @param {Event} event */
const bodyOf = (event) => event.properties ?? event.data ?? {};

/** @param {Body} body */
const sessionOf = (body) => body.sessionID ?? body.form?.sessionID ?? body.part?.sessionID ?? body.info?.id ?? "";

/**
 * Starts the hook with a payload, and leaves its input open. A hook that fails has no output, not even an empty one.
 * @param {object} payload
 * @param {string[]} flags
 */
function startHook(payload, ...flags) {
  const hook = spawn(hookCommand[0], [...hookCommand.slice(1), "--held-open", ...flags], { stdio: ["pipe", "pipe", "ignore"] });
  /** @type {Promise<string | undefined>} */
  const output = new Promise((resolve) => {
    let text = "";
    hook.on("error", () => resolve(undefined));
    hook.on("close", (status) => resolve(status === 0 ? text : undefined));
    hook.stdout.setEncoding("utf8").on("data", (part) => (text += part));
  });
  hook.stdin.on("error", ignore);
  hook.stdin.write(JSON.stringify(payload) + "\n");
  return { input: hook.stdin, output };
}

/** A Carrier follows the prompts of one directory. */
class Carrier {
  /** @type {Map<string, Prompt>} */
  #open = new Map();
  /** @type {Promise<unknown>} */
  #lastNews = Promise.resolve();
  /** Sets this run's sessions apart, so that one that is resumed has no grants, however OpenCode ended. */
  #run = randomUUID();
  /** @type {Set<string>} The sessions that have asked, themselves or through a subagent. */
  #askers = new Set();
  #line;

  /** @param {Line} line */
  constructor(line) {
    this.#line = line;
  }

  /** @param {Event} event */
  hear(event) {
    const body = bodyOf(event);
    if (asking.includes(event.type) && this.#owns(event)) {
      this.#ask(event).catch(ignore);
    }
    if (answered.includes(event.type)) {
      const id = body.requestID ?? "";
      this.#close(id, this.#open.get(id)?.swept && body.reply === "reject" ? "over" : "answered");
    }
    if (ending.includes(event.type)) {
      for (const [id] of this.#promptsOf(sessionOf(body))) this.#close(id, "over");
    }
    if (news.includes(event.type)) {
      this.#lastNews = this.#lastNews.then(() => this.#tell(event)).catch(ignore);
    }
  }

  /**
   * Returns only if the guard lets a call go on. OpenCode gives the model what this throws.
   * @param {"properties" | "data"} member Where this line of OpenCode puts an event's body.
   * @param {Start} call
   */
  async guard(member, call) {
    const id = randomUUID();
    /** @type {Prompt} */
    const prompt = { session: call.sessionID };
    this.#open.set(id, prompt);
    const reply = await this.#judge(id, prompt, { type: "tool.execute.before", [member]: call }).catch(ignore);
    // OpenCode 1 would still write a file after its session was aborted.
    const stillOpen = this.#open.delete(id);
    if (!stillOpen) throw new Error("approvalbot stopped this call, because its turn is over. It has not run.");
    if (reply?.stop) await this.#interrupt(call.sessionID);
    if (reply?.reply !== "once") throw new Error(reply?.message || guardFailed);
  }

  /**
   * @param {string} id
   * @param {Prompt} prompt
   * @param {object} event
   * @returns {Promise<Reply | undefined>}
   */
  async #judge(id, prompt, event) {
    const [session] = await Promise.all([this.#line.session(prompt.session).catch(ignore), this.#lastNews]);
    if (!this.#open.has(id)) return undefined;
    const hook = startHook({ ...event, ...this.#whereabouts(session) }, "--guard");
    prompt.hookInput = hook.input;
    const output = await hook.output;
    if (output === undefined) return undefined;
    return output === "" ? { reply: "once" } : JSON.parse(output);
  }

  /**
   * The wait is bounded, since OpenCode may itself wait for the call that is being refused.
   * @param {string} session
   */
  async #interrupt(session) {
    await Promise.race([this.#line.interrupt(session), pause(1000)]).catch(ignore);
  }

  stop() {
    for (const id of this.#open.keys()) this.#close(id, "gone");
    for (const sessionID of this.#askers) {
      startHook({ type: "plugin.stopped", data: { sessionID }, ...this.#whereabouts(undefined) }).input.end();
    }
    this.#askers.clear();
  }

  /**
   * OpenCode 2 tells every directory's plugin of every event.
   * @param {Event | Session | undefined} located
   */
  #owns(located) {
    return !located?.location || located.location.directory === this.#line.directory;
  }

  /** @param {string} session */
  #promptsOf(session) {
    return [...this.#open].filter(([, prompt]) => prompt.session === session);
  }

  /**
   * @param {string} id
   * @param {"answered" | "over" | "gone"} why
   */
  #close(id, why) {
    this.#open.get(id)?.hookInput?.end(why + "\n");
    this.#open.delete(id);
  }

  /** @param {Event} event */
  async #ask(event) {
    const body = bodyOf(event);
    const id = body.id ?? "";
    /** @type {Prompt} */
    const prompt = { session: sessionOf(body) };
    this.#open.set(id, prompt);
    const [session, calls] = await Promise.all([
      this.#line.session(prompt.session).catch(ignore),
      this.#runningCalls(body).catch(ignore),
      this.#lastNews, // the end of the last turn must not come after this prompt
    ]);
    if (!this.#open.has(id)) return;

    this.#askers.add(session?.parentID ?? prompt.session);
    const hook = startHook({ ...event, ...this.#whereabouts(session), calls });
    prompt.hookInput = hook.input;
    const output = await hook.output;
    // An allow that comes after its session was deleted would still run the call.
    const stillOpen = this.#open.delete(id);
    if (!stillOpen || !output) return;

    /** @type {Reply} */
    const { stop, ...reply } = JSON.parse(output);
    if (reply.reply === "reject") {
      for (const [, other] of this.#promptsOf(prompt.session)) other.swept = true;
    }
    await this.#line.answer(event, reply);
    if (stop) await this.#interrupt(prompt.session);
  }

  /**
   * A prompt can come a moment before OpenCode 2 has stored its call's input.
   * @param {Body} body
   */
  async #runningCalls(body) {
    const pausesMs = [25, 50, 100, 200, 400, 800, 1600];
    for (const ms of pausesMs) {
      const calls = await this.#line.calls(body);
      if (!calls || calls.some((call) => call.state?.status === "running")) return calls;
      await pause(ms);
    }
    return undefined;
  }

  /** @param {Event} event */
  async #tell(event) {
    const session = await this.#line.session(sessionOf(bodyOf(event))).catch(ignore);
    if (!this.#owns(session)) return;
    const hook = startHook({ ...event, ...this.#whereabouts(session) });
    hook.input.end();
    await hook.output;
  }

  /** @param {Session | undefined} session */
  #whereabouts(session) {
    return {
      directory: this.#line.directory,
      home: homedir(),
      run: this.#run,
      session: { parentID: session?.parentID, agent: session?.agent },
    };
  }
}

/**
 * @typedef {object} Client1
 * @property {object} session
 * @property {(request: {path: {id: string}}) => Promise<{data?: Session}>} session.get
 * @property {(request: {path: {id: string}}) => Promise<unknown>} session.abort
 * @property {{post: (request: {url: string, body: Reply}) => Promise<unknown>}} _client
 *
 * @typedef {object} Context2
 * @property {{directory: string}} location
 * @property {{subscribe: (options: {signal: AbortSignal}) => AsyncIterable<Event>}} event
 * @property {{reply?: (reply: {sessionID?: string, requestID?: string, decision?: string, message?: string}) => Promise<unknown>}} [permission]
 * @property {{hook: (name: "execute.before", handle: (call: Start) => Promise<void>) => Promise<unknown>}} tool
 * @property {object} session
 * @property {(request: {sessionID: string}) => Promise<Session>} session.get
 * @property {(request: {sessionID: string}) => Promise<unknown>} session.interrupt
 * @property {(request: {sessionID: string}) => Promise<{id: string, content?: Call[]}[]>} session.context
 */

export default {
  id: "approvalbot",

  /**
   * OpenCode 1 starts here.
   * @param {{client: Client1, directory: string}} input
   */
  async server({ client, directory }) {
    /**
     * The calls of each session's current step. OpenCode's own record will not do:
     * of two calls with one id, it keeps only the later one's input.
     * @type {Map<string, Call[]>}
     */
    const begun = new Map();
    const carrier = new Carrier({
      directory,
      session: async (id) => (await client.session.get({ path: { id } })).data,
      interrupt: async (id) => client.session.abort({ path: { id } }),
      calls: async (body) => body.tool && begun.get(sessionOf(body))?.filter((call) => call.id === body.tool?.callID),
      // The public client would drop a deny's reason.
      answer(event, reply) {
        const kind = event.type === "question.asked" ? "question" : "permission";
        const verb = kind === "question" && !reply.answers ? "reject" : "reply";
        return client._client.post({ url: `/${kind}/${bodyOf(event).id}/${verb}`, body: reply });
      },
    });
    return {
      /**
       * @param {{tool: string, sessionID: string, callID: string}} call
       * @param {{args: unknown}} output
       */
      async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
        if (guarded) await carrier.guard("properties", { sessionID, id: callID, tool, input: args });
        const calls = begun.get(sessionID) ?? [];
        calls.push({ id: callID, tool, state: { status: "running", input: args } });
        begun.set(sessionID, calls);
      },
      /** @param {{event: Event}} input */
      async event({ event }) {
        const body = bodyOf(event);
        if (body.part?.type === "step-finish" || ending.includes(event.type)) begun.delete(sessionOf(body));
        carrier.hear(event);
      },
      dispose: async () => carrier.stop(),
    };
  },

  /**
   * OpenCode 2 starts here. OpenCode 1 calls this too, with no way to reply.
   * @param {Context2} context
   */
  async setup(context) {
    if (!context.permission?.reply) return undefined;
    const carrier = new Carrier({
      directory: context.location.directory,
      session: (sessionID) => context.session.get({ sessionID }),
      interrupt: async (sessionID) => context.session.interrupt({ sessionID }),
      async calls({ sessionID, source }) {
        if (!sessionID || !source) return undefined;
        const messages = await context.session.context({ sessionID });
        return messages.find((message) => message.id === source.messageID)?.content?.filter((item) => item.id === source.id);
      },
      async answer(event, { reply, message }) {
        const { sessionID, id } = bodyOf(event);
        return context.permission?.reply?.({ sessionID, requestID: id, decision: reply, message });
      },
    });
    if (guarded) {
      await context.tool.hook("execute.before", ({ sessionID, id, tool, input }) => carrier.guard("data", { sessionID, id, tool, input }));
    }
    const listening = new AbortController();
    const listen = async () => {
      for await (const event of context.event.subscribe({ signal: listening.signal })) carrier.hear(event);
    };
    listen()
      .catch(ignore)
      .finally(() => carrier.stop());
    return () => {
      listening.abort();
      carrier.stop();
    };
  },
};
