//go:build !purego

package vec

import "golang.org/x/sys/cpu"

func supported() isa {
	switch x86 := &cpu.X86; {
	case !x86.HasAVX2 || !x86.HasFMA:
		return portable
	case x86.HasAVX512F && x86.HasAVX512DQ && x86.HasAVX512VL && x86.HasAVX512BW && x86.HasBMI2:
		return avx512
	}
	return avx2
}
