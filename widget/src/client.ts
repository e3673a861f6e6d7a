// Asking the server. Every failure is a Failure whose message can be shown as it is.

import { type Edit, isAnswer, type Reply } from "./replies";

const PATIENCE_MS = 30_000;
const LONG_PATIENCE_MS = 300_000;

export class Failure extends Error {
  constructor(
    message: string,
    readonly canRetry = true,
  ) {
    super(message);
  }
}

/** Cards are large, and a chart over time needs all its years. */
export function pageSize(reply?: Reply): number {
  if (reply?.kind === "values") return 60;
  if (reply?.kind === "groups") return reply.display.over_time ? 200 : 15;
  return 6;
}

export class Client {
  constructor(
    private readonly server: URL,
    readonly token: string,
  ) {}

  call<T>(route: string, body?: object, method = body ? "POST" : "GET"): Promise<T> {
    return this.request(route, method, body, PATIENCE_MS, (response) => response.json());
  }

  async ask(question: string, context: unknown): Promise<Reply> {
    return this.filled(await this.call("ask", { question, context, limit: pageSize(), display: true }));
  }

  async refine(reply: Reply, edit: Edit): Promise<Reply> {
    const limit = pageSize("narrow" in edit ? undefined : reply);
    return this.filled(await this.call("refine", { context: reply.context, limit, ...edit }));
  }

  /** It publishes the graph anew, which takes a while in a large archive. */
  decide<T>(decision: object): Promise<T> {
    return this.request("decide", "POST", decision, LONG_PATIENCE_MS, (response) => response.json());
  }

  async download(context: unknown, format: string): Promise<void> {
    const link = document.createElement("a");
    await this.request("export", "POST", { context, format }, LONG_PATIENCE_MS, async (response) => {
      link.download = decodeURIComponent(response.headers.get("Content-Disposition")!.split("UTF-8''")[1]);
      link.href = URL.createObjectURL(await response.blob());
    });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), PATIENCE_MS);
  }

  /** The form of an answer, and so the size of its page, is known only once it has come. */
  private async filled(reply: Reply): Promise<Reply> {
    if (!isAnswer(reply) || (reply.kind !== "values" && reply.kind !== "groups")) return reply;
    const [rows, limit] = [reply.kind === "values" ? reply.values : reply.groups, pageSize(reply)];
    if (rows.length >= Math.min(limit, reply.total - reply.offset)) return reply;
    const fuller = await this.call<typeof reply>("refine", { context: reply.context, offset: reply.offset, limit });
    return { ...fuller, notes: reply.notes };
  }

  private async request<T>(
    route: string,
    method: string,
    body: object | undefined,
    patience: number,
    read: (response: Response) => Promise<T>,
  ): Promise<T> {
    const headers: Record<string, string> = body ? { "Content-Type": "application/json" } : {};
    // A header holds bytes, so a token in Chinese goes as UTF-8.
    if (this.token) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(this.token))}`;
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), patience);
    try {
      const options = { method, headers, body: JSON.stringify(body), signal: timeout.signal };
      const response = await fetch(new URL(`api/v1/${route}`, this.server), options);
      if (response.ok) return await read(response);
      // A proxy's error page has no `text`.
      const { text } = await response.json().catch(() => ({}));
      const passing = response.status >= 500 || response.status === 429;
      throw new Failure(text ?? `服务暂时无法回答（HTTP ${response.status}）。请稍后重试。`, passing);
    } catch (error) {
      if (error instanceof Failure) throw error;
      throw new Failure(
        timeout.signal.aborted ? "服务很久没有回应。请稍后重试。" : "与服务的连接中断了。请检查网络后重试。",
      );
    } finally {
      clearTimeout(timer);
    }
  }
}
