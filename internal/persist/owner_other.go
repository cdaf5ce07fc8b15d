//go:build !unix

package persist

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}
