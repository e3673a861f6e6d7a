// Asking the server. Every failure is an AskError whose message can be shown as it is.

const PATIENCE_MS = 30_000;

export class AskError extends Error {
  constructor(message, canRetry) {
    super(message);
    this.canRetry = canRetry;
  }
}

export async function ask(question, context, token) {
  const headers = { "Content-Type": "application/json" };
  // A header holds bytes, so a token in Chinese goes as UTF-8.
  if (token) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`;

  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), PATIENCE_MS);
  let response, reply;
  try {
    const body = JSON.stringify({ question, context });
    response = await fetch("api/v1/ask", { method: "POST", headers, body, signal: timeout.signal });
    reply = await response.json();
  } catch {
    if (timeout.signal.aborted) throw new AskError("服务很久没有回应。请稍后重试。", true);
    if (!response || response.ok) throw new AskError("与服务的连接中断了。请检查网络后重试。", true);
  } finally {
    clearTimeout(timer);
  }
  if (response.ok) return reply;
  // A proxy's error page has no `text`.
  throw new AskError(reply?.text ?? `服务暂时无法回答（HTTP ${response.status}）。请稍后重试。`, response.status >= 500);
}
