import { showErrorToast } from "../../ui/toast.tsx";
import { SessionStack } from "../session/stack.ts";

/** The page's sessions. Components get the top one from `useSession`. */
export const sessions = new SessionStack(showErrorToast);
