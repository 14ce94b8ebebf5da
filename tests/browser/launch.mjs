// Starts Chromium or Firefox without a window, and keeps it off the network.

import { createRequire } from "node:module";

/** @type {import("puppeteer-core").PuppeteerNode} `scripts/install-html-tools` puts it there. */
const puppeteer = createRequire(new URL("../../target/html-tools/", import.meta.url))("puppeteer-core");

/** These only end a test that has already failed, however busy the machine is. */
export const PATIENCE_MS = 300_000;

const CHROMIUM_FLAGS = [
  "--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run",
  "--disable-quic", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

const FIREFOX_PREFERENCES = {
  "app.normandy.enabled": false,
  "app.update.auto": false,
  "app.update.disabledForTesting": true,
  "browser.region.network.url": "",
  "browser.safebrowsing.downloads.enabled": false,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.enabled": false,
  "toolkit.telemetry.server": "",
};

/** @param {string} executablePath of either browser */
export function launch(executablePath) {
  const common = { executablePath, timeout: PATIENCE_MS, protocolTimeout: PATIENCE_MS };
  if (!/firefox[^/]*$/.test(executablePath)) return puppeteer.launch({ ...common, args: CHROMIUM_FLAGS, pipe: true });
  // Without this variable, a released Firefox ignores the preference for its remote settings.
  const env = { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" };
  return puppeteer.launch({ ...common, browser: "firefox", extraPrefsFirefox: FIREFOX_PREFERENCES, env });
}
