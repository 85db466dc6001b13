// The page's line to the renderer. The page owns the wishes, and sends them whole. The renderer owns the news.
const base = new URL(".", document.querySelector("script").src);
const listeners = {};

export const wishes = { defines: {}, edits: {}, settings: {}, layer: "picture", serial: 0 };
export const news = {};

export function on(topic, listener) {
  listeners[topic] = [...listeners[topic] || [], listener];
}

export function tell(topic, value) {
  (listeners[topic] || []).forEach((listener) => listener(value));
}

export async function ask(route, question) {
  const response = await fetch(new URL(route, base), { method: "POST", body: JSON.stringify(question) });
  return response.json();
}

// Runs `work` now, or once more after the run in hand, however often it is called meanwhile.
export function coalesced(work) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) {
      return;
    }
    for (isRunning = true; isWanted;) {
      isWanted = false;
      await work().catch(() => tell("lost"));
    }
    isRunning = false;
  };
}

const send = coalesced(() => ask("wishes", wishes));

export function wish(changes) {
  Object.assign(wishes, changes, { serial: wishes.serial + 1 });
  send();
  tell("wished", changes);
}

// A page that is loaded again takes up the wishes of the last.
export async function follow() {
  for (let after = 0; ;) {
    const latest = await ask("news", { after }).catch(() => null);
    if (!latest) {
      tell("lost");
      return;
    }
    Object.assign(wishes, after === 0 ? latest.wishes : {});
    Object.assign(news, latest);
    after = latest.version;
    Object.keys(latest).forEach((topic) => tell(topic, latest[topic]));
  }
}
