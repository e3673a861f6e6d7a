// Puts the widget in a shadow root, where the host page's styles cannot reach it.

import { render } from "preact";
import { App } from "./app";

declare const STYLES: string;

export function mount(server: URL, fullPage: boolean): void {
  if (document.readyState === "loading") {
    return document.addEventListener("DOMContentLoaded", () => mount(server, fullPage));
  }
  if (document.querySelector("diwen-widget")) return;
  const host = document.body.appendChild(document.createElement("diwen-widget"));
  const root = host.attachShadow({ mode: "open" });
  // Unlike a <style> element, this is allowed by a strict Content-Security-Policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLES);
  root.adoptedStyleSheets = [sheet];
  // To the host's keyboard shortcuts, typing in here would not look like typing in a field.
  for (const type of ["keydown", "keypress", "keyup"]) host.addEventListener(type, (event) => event.stopPropagation());
  render(<App server={server} fullPage={fullPage} />, root);
}
