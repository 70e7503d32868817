package stopwatch

import (
	"fmt"
	"os"
	"strings"
)

// PeakBytes takes the process's peak resident memory from Linux. The figure of getrusage would not do: it starts at the parent's.
func PeakBytes() (bytes float64, err error) {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return 0, err
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscanf(peak, "%g kB", &bytes)
	return 1024 * bytes, err
}
