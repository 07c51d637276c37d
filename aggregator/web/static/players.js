// Videos that play in place, and recordings that keep their position.

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-player]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const frame = Object.assign(document.createElement("iframe"), {
    className: "video",
    title: link.querySelector("bdi").textContent,
    sandbox: "allow-scripts allow-same-origin allow-popups allow-presentation",
    allow: "autoplay; encrypted-media; fullscreen; picture-in-picture",
    referrerPolicy: "strict-origin", // YouTube refuses a page that does not name its site
    src: link.dataset.player,
  });
  link.replaceWith(frame);
});

const SAVE_EVERY_MS = 10_000;
const readyRecordings = new WeakSet();
let latestRecording;

const mediaOf = (recording) => recording.querySelector("audio, video");
const clockTime = (seconds) => new Date(seconds * 1000).toISOString().slice(11, 19).replace(/^0(0:0?)?/, "");

function equipRecording(recording) {
  readyRecordings.add(recording);
  const media = mediaOf(recording);
  const [speed, resumes] = all("select, .resumes", recording);
  // The position as the server last had it. Until the listener moves from there, another device may.
  let stored = 0;
  let savedAt = 0;
  let hasStarted = false;
  const hasMoved = () => Math.floor(media.currentTime) !== stored;

  async function catchUp() {
    const { seconds } = await (await ask(recording.dataset.playback)).json();
    if (hasMoved() || !media.paused) return;
    if (seconds !== stored) media.currentTime = stored = seconds;
    resumes.textContent = seconds ? `Resumes at ${clockTime(seconds)}` : "";
  }

  function save(progress) {
    const seconds = Math.floor(media.currentTime);
    savedAt = Date.now();
    stored = seconds;
    const send = () => post(recording.dataset.playback, Object.entries({ progress, seconds }));
    // A closing page cannot wait its turn, and a position that is lost is sent again in a moment.
    if (progress === "playing") return void send().catch(() => (stored = -1));
    lastChange = lastChange.then(async () => showStates(await (await send()).json())).catch((error) => toast(`Not saved. ${error.message}`));
  }

  const saveIfMoved = () => hasStarted && !media.ended && hasMoved() && save("playing");
  let caughtUp = catchUp().catch(() => {});
  const look = () => recording.isConnected && (document.hidden ? saveIfMoved() : (caughtUp = catchUp().catch(() => {})));
  document.addEventListener("visibilitychange", look);
  addEventListener("focus", look);
  addEventListener("pagehide", saveIfMoved);

  media.onplay = async () => {
    if (latestRecording && latestRecording !== recording) stopRecording(latestRecording);
    latestRecording = recording;
    resumes.textContent = "";
    offerSkipping(media, recording.querySelector("a").textContent);
    if (hasStarted) return;
    // Play may be pressed before the position has come.
    const { seconds } = await caughtUp.then(() => ask(recording.dataset.playback)).then((reply) => reply.json(), () => ({}));
    if (seconds && !recording.dataset.sought && seconds !== stored) media.currentTime = seconds;
    hasStarted = true;
    if (!media.ended) save("started");
  };
  media.ontimeupdate = () => {
    if (Date.now() - savedAt > SAVE_EVERY_MS) saveIfMoved();
    const chapters = all("[data-start]", recording);
    const current = chapters.findLast((each) => each.dataset.start <= media.currentTime);
    for (const each of chapters) each.ariaCurrent = each === current ? "true" : null;
  };
  media.onpause = media.onseeked = saveIfMoved;
  media.onended = () => {
    hasStarted = false;
    save("ended");
  };
  media.onerror = () => toast("The recording could not be played. Its link may still work.");

  speed.value = remembered("localStorage", "speed") ?? "1";
  const applySpeed = () => (media.playbackRate = media.defaultPlaybackRate = Number(speed.value) || 1);
  speed.onchange = () => remembered("localStorage", "speed", String(applySpeed()));
  applySpeed();
  recording.querySelector(".transport").hidden = false;
  if (recording.closest(".inline, article").querySelector(".recording") === recording) listChapters(recording).catch(() => {});
}

async function listChapters(recording) {
  const chapters = await (await ask(`/stories/${recording.dataset.of}/chapters`)).json();
  for (const { start, title } of chapters) {
    const button = Object.assign(document.createElement("button"), { className: "quiet small" });
    button.dataset.start = start;
    button.append(Object.assign(document.createElement("span"), { className: "muted", textContent: clockTime(start) }), title);
    recording.querySelector(".chapters ol").appendChild(document.createElement("li")).append(button);
  }
  recording.querySelector(".chapters").hidden = !chapters.length;
}

const skipBy = (media, seconds) => (media.currentTime = Math.max(0, media.currentTime + seconds));

// For a lock screen and headphones.
function offerSkipping(media, title) {
  if (!navigator.mediaSession) return;
  navigator.mediaSession.metadata = new MediaMetadata({ title });
  navigator.mediaSession.setActionHandler("seekbackward", () => skipBy(media, -15));
  navigator.mediaSession.setActionHandler("seekforward", () => skipBy(media, 30));
}

function stopRecording(recording) {
  mediaOf(recording).pause();
  if (recording.matches(".docked")) recording.remove();
}

document.addEventListener("click", ({ target }) => {
  const control = target.closest(".recording button");
  if (!control) return;
  const recording = control.closest(".recording");
  const media = mediaOf(recording);
  const { skip, start } = control.dataset;
  if (!skip && !start) return stopRecording(recording);
  recording.dataset.sought = "true";
  if (skip) return skipBy(media, Number(skip));
  media.currentTime = Number(start);
  media.play().catch(() => {}); // its error event says why
});

// One that is playing goes on, at the foot of the page, when its story is closed.
function tendRecordings() {
  if (latestRecording && !latestRecording.isConnected && !mediaOf(latestRecording).paused) {
    latestRecording.classList.add("docked");
    latestRecording.querySelector(".chapters").open = false;
    document.getElementById("main").append(latestRecording);
  }
  for (const recording of all(".recording")) if (!readyRecordings.has(recording)) equipRecording(recording);
}

new MutationObserver(tendRecordings).observe(document.body, { childList: true, subtree: true });
tendRecordings();
