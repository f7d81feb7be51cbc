// Starts `cardrules lsp`, which does all the work.
const { homedir } = require("os");
const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async () => {
  const command = workspace.getConfiguration("cardrules").get("command");
  client = new LanguageClient(
    "cardrules",
    // Windows looks for a program in the current folder first, so that must not be the project's.
    { command, args: ["lsp"], options: { cwd: homedir() } },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "cardrules" })),
      synchronize: {
        fileEvents: workspace.createFileSystemWatcher("**/*.{cardrules,yaml,yml,csv,tsv,txt}"),
      },
    },
  );
  try {
    await client.start();
  } catch {
    client = undefined;
    window.showErrorMessage(
      `"${command} lsp" did not start. Install cardrules with its extra, cardrules[lsp], ` +
        'or give its full path in the setting "cardrules.command".',
    );
  }
};

exports.deactivate = () => client?.stop();
