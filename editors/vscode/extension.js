// Starts `melthoen lsp` once a file of a game is open.

const { execFile } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const SETTING = "melthoen.path";
const PACK_KEY = /^((pack|scenario|requires|units|terrain|kinds|sides|phases|rows) *:|rules: *\|)/m;

let client;
let wanted = false;
let queue = Promise.resolve();

/** Other YAML must not start the server, or bring up a message about it. */
function isOurs(document) {
  if (document.uri.scheme !== "file") return false;
  if (document.languageId !== "yaml") return document.languageId === "melthoen";
  if (PACK_KEY.test(document.getText())) return true;
  for (let at = document.fileName; at !== path.dirname(at); at = path.dirname(at)) {
    if (fs.existsSync(path.join(path.dirname(at), "pack.yaml"))) return true;
  }
  return false;
}

function program() {
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const given = vscode.workspace.getConfiguration().get(SETTING).trim();
  if (given) {
    const spelt = given.replace(/^~(?=[\\/])/, os.homedir());
    return /[\\/]/.test(spelt) ? path.resolve(folders[0] ?? "", spelt) : spelt;
  }
  const inside = process.platform === "win32" ? "Scripts/melthoen.exe" : "bin/melthoen";
  const own = folders.map((folder) => path.join(folder, ".venv", inside));
  return own.find((file) => fs.existsSync(file)) ?? "melthoen";
}

/** Why the server cannot start, or "". With no input, a sound one ends at once. */
function obstacle(command) {
  return new Promise((resolve) => {
    const child = execFile(command, ["lsp"], { timeout: 60000 }, (error, _out, said) => {
      if (error?.code === "ENOENT") {
        resolve(
          `"${command}" was not found, so there are no errors or completions. Install it with ` +
            `pip install ".[editor]" in Melthoen's folder, or give its path in the settings.`,
        );
      } else {
        resolve(error ? said.trim() || error.message : "");
      }
    });
    child.stdin?.end();
  });
}

async function start(watcher) {
  await deactivate();
  const command = program();
  const reason = await obstacle(command);
  if (reason) {
    vscode.window.showErrorMessage(`Melthoen: ${reason}`, "Set the path", "Retry").then((choice) => {
      if (choice === "Retry") vscode.commands.executeCommand("melthoen.restart");
      else if (choice) vscode.commands.executeCommand("workbench.action.openSettings", SETTING);
    });
    return;
  }
  client = new LanguageClient("melthoen", "Melthoen", { command, args: ["lsp"] }, {
    documentSelector: ["melthoen", "yaml"].map((language) => ({ scheme: "file", language })),
    synchronize: { fileEvents: watcher },
  });
  await client.start();
}

function activate(context) {
  const { workspace } = vscode;
  const watcher = workspace.createFileSystemWatcher("**/*.{rules,yaml,yml,tmx,tmj,tsx,tsj}");
  const restart = () => {
    wanted = true;
    if (workspace.isTrusted) queue = queue.then(() => start(watcher)).catch(console.error);
  };
  const notice = (document) => !wanted && isOurs(document) && restart();
  context.subscriptions.push(
    watcher,
    vscode.commands.registerCommand("melthoen.restart", restart),
    workspace.onDidOpenTextDocument(notice),
    workspace.onDidSaveTextDocument(notice),
    workspace.onDidGrantWorkspaceTrust(() => wanted && restart()),
    workspace.onDidChangeConfiguration((e) => wanted && e.affectsConfiguration(SETTING) && restart()),
  );
  workspace.textDocuments.forEach(notice);
}

async function deactivate() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.dispose();
}

module.exports = { activate, deactivate };
