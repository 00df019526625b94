/** Queues more work behind a result that is on its way, so that the devices stay busy while the host handles it. */
export async function during<T>(result: Promise<T>, queueMore: () => void): Promise<T> {
  try {
    queueMore();
  } catch (error) {
    await result.catch(() => {});
    throw error;
  }
  return result;
}
