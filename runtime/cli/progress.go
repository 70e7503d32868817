package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

// A display shows progress: as a bar for each chain on a terminal, and elsewhere as a line now and then.
type display struct {
	out   io.Writer
	size  func() (width, height int) // of the terminal; zero if out is none
	first int                        // the number of the first chain, from 0
	shown int                        // lines of bars

	due  time.Time // of the next plain line
	wait time.Duration
}

func newDisplay(out io.Writer) *display {
	const firstWait = 2 * time.Second
	d := &display{out: out, size: func() (int, int) { return 0, 0 }, due: time.Now().Add(firstWait), wait: firstWait}
	if file, ok := out.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		d.size = func() (int, int) {
			width, height, _ := term.GetSize(int(file.Fd())) // fails unless it is a terminal
			return width, height
		}
	}
	return d
}

func (d *display) show(chains []mcmc.Progress) {
	if width, height := d.size(); width > 1 && height > 1 {
		d.showBars(chains, width, height)
	} else if now := time.Now(); now.After(d.due) {
		d.wait = min(2*d.wait, time.Minute)
		d.due = now.Add(d.wait)
		fmt.Fprintln(d.out, status(together(chains)))
	}
}

// showBars keeps within the screen, since the cursor cannot go back over lines that wrap or scroll away.
func (d *display) showBars(chains []mcmc.Progress, width, height int) {
	const barWidth = 20
	name := func(i int) string { return fmt.Sprintf("chain %*d", len(fmt.Sprint(len(chains))), d.first+i+1) }
	if len(chains) >= height {
		chains, name = []mcmc.Progress{together(chains)}, func(int) string { return "all" }
	}
	text := d.erasure()
	for i, p := range chains {
		full := int(barWidth * int64(p.Draws) / int64(p.Total))
		line := fmt.Sprintf("%s [%s%s] %s", name(i), strings.Repeat("#", full), strings.Repeat(".", barWidth-full), status(p))
		text += line[:min(len(line), width-1)] + "\n"
	}
	d.shown = len(chains)
	fmt.Fprint(d.out, text)
}

// erasure moves the cursor up to the first bar, and erases all below.
func (d *display) erasure() string {
	if d.shown == 0 {
		return ""
	}
	return fmt.Sprintf("\r\x1b[%dA\x1b[J", d.shown)
}

func together(chains []mcmc.Progress) (all mcmc.Progress) {
	for _, p := range chains {
		all.Draws, all.Total, all.Divergences = all.Draws+p.Draws, all.Total+p.Total, all.Divergences+p.Divergences
		all.Warmup, all.Left = max(all.Warmup, p.Warmup), max(all.Left, p.Left)
	}
	return all
}

func status(p mcmc.Progress) string {
	text, about := fmt.Sprintf("%d/%d draws, %d divergent", p.Draws, p.Total, p.Divergences), ""
	if p.Draws == 0 {
		text, about = fmt.Sprintf("warm-up, iteration %d", p.Warmup), "up to "
	}
	if p.Left > 0 {
		text += fmt.Sprintf(", %s%v left", about, max(time.Second, p.Left.Round(time.Second)))
	}
	return text
}
