// An agent's three branches on the remote.

export const deployBranch = (agent: string): string => `deploy/${agent}`;
export const agentBranch = (agent: string): string => `agent/${agent}`;
export const cardBranch = (agent: string): string => `status/${agent}`;
