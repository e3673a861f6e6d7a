// The one script that a site embeds. It is a classic script, so that it can learn its own address.

const script = document.currentScript as HTMLScriptElement;
const server = new URL(".", script.src);

import(new URL("page/main.js", server).href).then(
  (main) => main.mount(server, script.hasAttribute("data-full-page")),
  () => console.error(`地问没能载入。请确认 ${location.origin} 已列入 ${server} 的 DIWEN_ALLOWED_ORIGINS。`),
);
