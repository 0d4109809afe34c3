// Two launcher tiles, and a guard for the keys pressed in an explorer.
// JupyterLab loads an extension as a "module federation" container, which is
// an object with `init` and `get`. This one is small enough to write by hand, so nothing is built.
(() => {
  const svg = shapes => `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 48 48">${shapes}</svg>`;
  const EXPLORER_ICON = svg(`
    <path d="M5 43 43 5" stroke="#808791" stroke-width="3"/>
    <path d="M3 33 33 3M15 45 45 15" stroke="#808791" stroke-width="1.5" stroke-dasharray="4 3"/>
    <g fill="#1f7fe0"><circle cx="18" cy="18" r="4"/><circle cx="7" cy="17" r="4"/>
      <circle cx="15" cy="6" r="4"/></g>
    <path d="m30 25 5 9H25zm12 1 5 9H37zm-6 11 5 9H31z" fill="#e07400"/>`);
  const COURSE_ICON = svg(`
    <path d="M24 11C18 7 9 7 3 9v30c6-2 15-2 21 2 6-4 15-4 21-2V9c-6-2-15-2-21 2v30" fill="none"
      stroke="#808791" stroke-width="2.5" stroke-linejoin="round"/>
    <g fill="#1f7fe0"><circle cx="11" cy="18" r="3.5"/><circle cx="16" cy="29" r="3.5"/></g>
    <path d="m32 14 4.5 8h-9zm5 10 4.5 8h-9z" fill="#e07400"/>`);

  const join = (folder, name) => (folder ? `${folder}/${name}` : name);

  /** What the tiles do. Neither ever writes to a name that is taken. */
  function actions(app, { ServerConnection }) {
    const { contents, serverSettings } = app.serviceManager;

    async function packaged() {
      const url = `${serverSettings.baseUrl}svm-widgets/notebooks`;
      const response = await ServerConnection.makeRequest(url, {}, serverSettings);
      if (!response.ok) {
        throw new Error("This server was started before svm-widgets was installed. Restart it.");
      }
      return response.json();
    }

    // In lower case, because on some file systems two names that differ in case are one file.
    async function namesIn(folder) {
      const listing = await contents.get(folder, { content: true });
      if (listing.type !== "directory") throw new Error(`${folder} is a file. Rename it first.`);
      return new Set(listing.content.map(item => item.name.toLowerCase()));
    }

    const write = (path, content) => contents.save(path, { type: "notebook", format: "json", content });

    async function open(path, run) {
      const panel = await app.commands.execute("docmanager:open", { path, factory: "Notebook" });
      if (!run || !panel) return panel;
      await Promise.all([panel.context.ready, panel.revealed, panel.sessionContext.ready]);
      // The command runs the current notebook, which must not be one that the user turned to.
      if (app.shell.currentWidget === panel) void app.commands.execute("notebook:run-all-cells");
      return panel;
    }

    return {
      async explorer(cwd) {
        const [{ starter }, taken] = await Promise.all([packaged(), namesIn(cwd)]);
        let name = starter.name;
        for (let copy = 2; taken.has(name); copy++) name = starter.name.replace(".", `-${copy}.`);
        await write(join(cwd, name), starter.content);
        return open(join(cwd, name), true);
      },

      async course(cwd) {
        const [{ course, folder, earlier, apart }, here] = await Promise.all([packaged(), namesIn(cwd)]);
        const lessons = [...earlier, ...course.map(lesson => lesson.name)];
        let [home, taken] = [cwd, here];
        async function enter(name) {
          home = join(home, name);
          if (!taken.has(name)) await contents.save(home, { type: "directory" });
          taken = await namesIn(home);
        }
        if (!lessons.some(name => here.has(name)) && cwd.split("/").pop() !== folder) await enter(folder);
        // Two editions of the course never share a folder.
        if (earlier.some(name => taken.has(name))) await enter(apart);
        const missing = course.filter(lesson => !taken.has(lesson.name));
        await Promise.all(missing.map(lesson => write(join(home, lesson.name), lesson.content)));
        await app.commands.execute("filebrowser:go-to-path", { path: home });
        // A lesson that was already there may hold the user's own code, so it is only opened.
        return open(join(home, course[0].name), missing.includes(course[0]));
      },
    };
  }

  function plugin(services, { ILauncher }, { ICommandPalette, showErrorMessage }, { LabIcon }, { IDefaultFileBrowser }) {
    function activate(app, launcher, palette, browser) {
      window.addEventListener("keydown", keepKeyInExplorer, true);
      const { explorer, course } = actions(app, services);
      const tiles = [
        ["explorer", "SVM Explorer", "Open a new notebook with an SVM explorer", EXPLORER_ICON, explorer],
        ["course", "SVM Course", "Copy the SVM course here and open it", COURSE_ICON, course],
      ];
      tiles.forEach(([name, label, caption, svgstr, action], rank) => {
        const command = `svm-widgets:${name}`;
        app.commands.addCommand(command, {
          label,
          caption,
          icon: new LabIcon({ name: command, svgstr }),
          execute: ({ cwd }) =>
            action(cwd ?? browser?.model.path ?? "").catch(error => {
              void showErrorMessage(`Cannot open the ${label}`, error);
            }),
        });
        // Among the notebook tiles, the launcher shows this picture and not the command's icon.
        const kernelIconUrl = `data:image/svg+xml,${encodeURIComponent(svgstr)}`;
        launcher?.add({ command, category: "Notebook", rank: 100 + rank, kernelIconUrl });
        palette?.addItem({ command, category: "SVM" });
      });
    }
    const optional = [ILauncher, ICommandPalette, IDefaultFileBrowser];
    return { id: "svm-widgets:tiles", autoStart: true, optional, activate };
  }

  // JupyterLab takes a key on a focused control for a command: "b" would add a cell, and "d d"
  // delete this one. Keys with Ctrl, Alt or Meta, Escape and Shift+Enter stay the notebook's.
  function keepKeyInExplorer({ target, key, ctrlKey, altKey, metaKey, shiftKey }) {
    const isCommand = ctrlKey || altKey || metaKey || key === "Escape" || (shiftKey && key === "Enter");
    if (target.closest?.(".svmw")) target.toggleAttribute("data-lm-suppress-shortcuts", !isCommand);
  }

  const NEEDS = ["services", "launcher", "apputils", "ui-components", "filebrowser"];
  let shared;
  (window._JUPYTERLAB ??= {})["svm-widgets"] = {
    init(scope) {
      shared = scope;
    },
    async get() {
      const versions = NEEDS.map(name => shared[`@jupyterlab/${name}`]);
      // Voila loads every extension too, but has no launcher or file browser to offer.
      if (!versions.every(Boolean)) return () => ({ __esModule: true, default: [] });
      const factories = await Promise.all(versions.map(each => Object.values(each)[0].get()));
      return () => ({ __esModule: true, default: plugin(...factories.map(load => load())) });
    },
  };
})();
