// The conversation: its state, and what each control does.

import { ask } from "./client.js";
import { button, element, renderQuestion, renderReply } from "./render.js";

const OPENING_QUESTION = "你能查什么";
const COMPOSING_KEY_CODE = 229;

const byId = (id) => document.getElementById(id);
const log = byId("log");
const input = byId("question");
const dialog = byId("sign-in");

let context = null;
let token = "";
let awaitedTurn = null;

function awaitTurn(turn) {
  awaitedTurn = turn;
  byId("send").disabled = turn !== null;
}

// Adds a turn that starts with `shown`, if given, and ends with the reply or with why there is none.
async function takeTurn(question, askedIn, shown) {
  const waiting = element("p", { className: "reply waiting" }, "正在查询…");
  const turn = element("section", { className: "turn" }, shown, waiting);
  log.querySelector(".turn.failed")?.remove();
  log.append(turn);
  turn.scrollIntoView();
  awaitTurn(turn);

  const { reply, error } = await ask(question, askedIn, token).then(
    (reply) => ({ reply }),
    (error) => ({ error }),
  );
  if (turn !== awaitedTurn) return; // The conversation was restarted meanwhile.
  awaitTurn(null);

  if (reply) {
    context = reply.context;
    waiting.replaceWith(renderReply(reply, (message) => send(message, reply.context)));
  } else {
    if (shown) input.value ||= question;
    const retry = error.canRetry && button("重试", () => (shown ? send(question, askedIn) : restart()));
    waiting.replaceWith(element("div", { className: "reply" }, element("p", {}, error.message), retry));
    turn.classList.add("failed");
  }
  turn.scrollIntoView();
}

function send(question, askedIn) {
  if (!question || awaitedTurn) return;
  if (input.value.trim() === question) input.value = "";
  takeTurn(question, askedIn, renderQuestion(question));
  focusInput();
}

function restart() {
  context = null;
  log.replaceChildren();
  takeTurn(OPENING_QUESTION, null, null);
  focusInput();
}

// On a phone, focus would raise the keyboard over the answer.
function focusInput() {
  if (matchMedia("(pointer: fine)").matches) input.focus();
}

// Restarts too, so that no staff answer stays on the screen after signing out.
function useToken(newToken) {
  token = newToken;
  byId("staff").textContent = token ? "退出登录" : "工作人员";
  byId("staff-notice").hidden = !token;
  input.value = "";
  restart();
}

byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  send(input.value.trim(), context);
});

input.addEventListener("keydown", (event) => {
  // Safari ends composition before this event, and marks it only by its key code.
  const composing = event.isComposing || event.keyCode === COMPOSING_KEY_CODE;
  if (event.key !== "Enter" || event.shiftKey || composing) return;
  event.preventDefault();
  send(input.value.trim(), context);
});

byId("restart").addEventListener("click", restart);
byId("staff").addEventListener("click", () => (token ? useToken("") : dialog.showModal()));
byId("sign-in-cancel").addEventListener("click", () => dialog.close());

dialog.addEventListener("close", () => {
  byId("token").value = "";
  byId("sign-in-error").textContent = "";
});

byId("sign-in-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const offered = byId("token").value.trim();
  if (!offered) return;
  try {
    await ask(OPENING_QUESTION, null, offered);
  } catch (error) {
    if (dialog.open) byId("sign-in-error").textContent = error.message;
    return;
  }
  if (!dialog.open) return; // Cancelled meanwhile.
  dialog.close();
  useToken(offered);
});

restart();
