// The frame: a full page, or a button that opens a window. Staff sign in here.

import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Client } from "./client";
import { Conversation } from "./conversation";
import { Icon, IconButton, type IconName, Logo } from "./icons";
import { Panels } from "./panels";
import type { Opening } from "./replies";
import { offerKeyboard, type Panel, SharedContext, useLoading } from "./shared";
import { SignIn } from "./sign-in";

export function App({ server, fullPage }: { server: URL; fullPage: boolean }) {
  return (
    <div class="diwen" lang="zh-CN">
      {fullPage ? <Page server={server} /> : <Embedded server={server} />}
    </div>
  );
}

function Page({ server }: { server: URL }) {
  const [client, setClient] = useState(() => new Client(server, ""));
  const [signingIn, setSigningIn] = useState(false);
  // The key discards every answer when rights change, so none of staff's stays on the screen.
  return (
    <main class="frame page">
      <Session key={client.token} client={client}>
        {client.token ? (
          <Tool icon="leave" label="退出登录" onClick={() => setClient(new Client(server, ""))} />
        ) : (
          <Tool icon="key" label="工作人员" onClick={() => setSigningIn(true)} />
        )}
      </Session>
      {signingIn && <SignIn server={server} admit={setClient} close={() => setSigningIn(false)} />}
    </main>
  );
}

/** It has no sign-in: the host page's scripts could read the token and every answer. */
function Embedded({ server }: { server: URL }) {
  const client = useMemo(() => new Client(server, ""), []);
  const [open, setOpen] = useState<boolean>();
  const launcher = useRef<HTMLButtonElement>(null);
  const frame = useRef<HTMLElement>(null);
  useEffect(() => {
    if (open === false) launcher.current!.focus();
    if (!open) return;
    frame.current!.focus();
    offerKeyboard(frame.current!.querySelector("input")!);
  }, [open]);
  const closeOnEscape = (event: KeyboardEvent) => {
    if (event.key === "Escape" && !frame.current!.querySelector("dialog[open]")) setOpen(false);
  };
  return (
    <>
      <button ref={launcher} class="launcher" hidden={open} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <Logo /> 资料问答
      </button>
      {open !== undefined && (
        <section
          ref={frame}
          class="frame window"
          role="dialog"
          aria-label="地问：地质资料问答"
          tabindex={-1}
          hidden={!open}
          onKeyDown={closeOnEscape}
        >
          <Session client={client}>
            <a class="square" href={server.href} target="_blank" aria-label="打开完整页面" title="打开完整页面">
              <Icon name="expand" />
            </a>
            <IconButton name="close" label="收起" onClick={() => setOpen(false)} />
          </Session>
        </section>
      )}
    </>
  );
}

function Session({ client, children }: { client: Client; children: ComponentChildren }) {
  const opening = useLoading(() => client.call<Opening>("opening"));
  const [panels, setPanels] = useState<Panel[]>([]);
  const [announced, announce] = useState("");
  const [restarts, setRestarts] = useState(0);
  const show = (panel: Panel) => setPanels((open) => [...open, panel]);
  const shared = useMemo(() => ({ client, opening: opening.value, show, announce }), [opening.value]);
  return (
    <SharedContext.Provider value={shared}>
      <header class="masthead">
        <Logo />
        <h1>
          地问 <small>地质资料问答</small>
        </h1>
        <Tool icon="plus" label="新对话" onClick={() => setRestarts(restarts + 1)} />
        {client.token && <Tool icon="list" label="未答问题" onClick={() => show({ kind: "unanswered" })} />}
        {client.token && <Tool icon="check" label="审核" onClick={() => show({ kind: "review" })} />}
        {children}
      </header>
      {client.token && <p class="staff-notice">正以工作人员身份查询，结果可能含非公开资料。</p>}
      <Conversation key={restarts} opening={opening} />
      <p class="unseen" role="status">
        {announced}
      </p>
      {panels.length > 0 && <Panels stack={panels} setStack={setPanels} />}
    </SharedContext.Provider>
  );
}

const Tool = ({ icon, label, onClick }: { icon: IconName; label: string; onClick: () => void }) => (
  <button class="plain tool" aria-label={label} title={label} onClick={onClick}>
    <Icon name={icon} /> <span>{label}</span>
  </button>
);
