// Written by `guard-check install`. It runs the hooks that guard-check.json, beside it, lists for each event.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";

/** What the hooks make of one event: `verdict` is "deny", "ask" or absent, and `text` is for the agent. */
async function consult(name, event) {
  try {
    const settings = JSON.parse(readFileSync(new URL("guard-check.json", import.meta.url), "utf8"));
    const entries = (settings.hooks[name] ?? []).filter((entry) => new RegExp(entry.matcher ?? "").test(event.tool_name));
    const hooks = entries.flatMap((entry) => entry.hooks);
    const answers = await Promise.all(hooks.map((hook) => run(hook, { hook_event_name: name, ...event })));
    const verdicts = answers.map((answer) => answer.permissionDecision);
    const texts = answers.map((answer) => answer.permissionDecisionReason ?? answer.additionalContext ?? answer.reason);
    return { verdict: ["deny", "ask"].find((each) => verdicts.includes(each)), text: texts.filter(Boolean).join("\n\n") };
  } catch (error) {
    const outcome = name === "PreToolUse" ? "could not check this call, so it is blocked" : "failed";
    const text = `[guard-check: error] guard-check ${outcome}: ${error.message}\nTell the user, who can run \`guard-check doctor\`.`;
    return { verdict: "deny", text };
  }
}

async function run(hook, payload) {
  const printed = await new Promise((resolve, reject) => {
    const child = spawn("/bin/sh", ["-c", hook.command], { cwd: payload.cwd });
    const timer = setTimeout(() => {
      child.kill();
      reject(new Error(`it gave no answer in ${hook.timeout} seconds`));
    }, hook.timeout * 1000);
    let output = "";
    let errors = "";
    child.stdout.on("data", (data) => (output += data));
    child.stderr.on("data", (data) => (errors += data));
    child.on("error", reject);
    child.on("close", (status) => {
      clearTimeout(timer);
      if (status === 0) resolve(output);
      else reject(new Error(errors.trim() || `it ended with status ${status}`));
    });
    child.stdin.on("error", () => {}); // a command that has nothing to check reads nothing
    child.stdin.end(JSON.stringify(payload));
  });
  const answer = JSON.parse(printed || "{}");
  return answer.hookSpecificOutput ?? answer;
}
