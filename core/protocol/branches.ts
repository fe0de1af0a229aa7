// An agent's three branches on the remote.

export const getDeployBranch = (agent: string): string => `deploy/${agent}`;
export const getAgentBranch = (agent: string): string => `agent/${agent}`;
export const getStatusBranch = (agent: string): string => `status/${agent}`;
