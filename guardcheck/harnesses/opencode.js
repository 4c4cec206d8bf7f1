
export const GuardCheck = async ({ directory, client }) => {
  const roots = new Map(); // for each session, the user's own one that it descends from
  const briefs = new Map();
  const notes = new Map(); // what goes with the result of a call that had no objection

  async function rootOf(id) {
    if (!roots.has(id)) {
      const parent = (await client.session.get({ path: { id } })).data?.parentID;
      roots.set(id, parent ? await rootOf(parent) : id);
    }
    return roots.get(id);
  }

  async function tell(name, id, fields) {
    const root = await rootOf(id);
    return consult(name, { cwd: directory, session_id: root, agent_id: root === id ? "" : id, ...fields });
  }

  const call = (input, args) => ({ tool_name: input.tool, tool_input: args, tool_use_id: input.callID });

  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!sessionID) return;
      if (!briefs.has(sessionID)) briefs.set(sessionID, tell("SessionStart", sessionID));
      const { text } = await briefs.get(sessionID);
      if (text) output.system.push(text);
    },
    "chat.message": async ({ sessionID }, output) => {
      const typed = output.parts.filter((part) => part.type === "text" && !part.synthetic);
      await tell("UserPromptSubmit", sessionID, { prompt: typed.map((part) => part.text).join("\n") });
    },
    "tool.execute.before": async (input, output) => {
      const { verdict, text } = await tell("PreToolUse", input.sessionID, call(input, output.args));
      if (verdict) throw new Error(text);
      if (text) notes.set(input.callID, text);
    },
    "tool.execute.after": async (input, output) => {
      const result = { tool_response: { exit_code: output?.metadata?.exit } };
      const { text } = await tell("PostToolUse", input.sessionID, { ...call(input, input.args), ...result });
      const added = [notes.get(input.callID), text].filter(Boolean).join("\n\n");
      notes.delete(input.callID);
      if (added && output) output.output = `${output.output ?? ""}\n\n${added}`;
    },
  };
};
