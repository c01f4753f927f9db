/** What the game does about its tab. */
export interface TabHandlers {
    /** Runs about 30 times a second, even in a hidden tab. */
    tick(): void;
    /** The page is closing. */
    leave(): void;
    /** The page is going into the tab's history, from which Back may resume it. */
    suspend(): void;
    resume(): void;
}
/** Calls the handlers until the function that it returns is called. */
export declare function watchTab({ tick, leave, suspend, resume }: TabHandlers): () => void;
