package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/biometric"
	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func (a *app) face() *cobra.Command {
	command := &cobra.Command{
		Use:   "face",
		Short: "Show the facial data with which files are protected",
		Long: `Shows whose facial data this home keeps, and who has yours. A protected task or
file opens only for the face that it was protected for. LWE takes photos with
ffmpeg, from the first camera or the one that LWE_CAMERA names, and keeps none.`,
		Example: "  lwe face enroll me.face --camera\n  lwe face add me.face\n  lwe face share ann@example.org",
		Args:    subcommandsOnly,
		RunE: a.atHome(func(context.Context, []string) error {
			list, err := a.engine.Faces()
			if err == nil {
				a.show(list, func() { a.printFaces(list) })
			}
			return err
		}),
	}
	command.AddCommand(a.faceEnroll(), a.faceVerify(), a.faceAdd(), a.faceShare(), a.faceDelete(),
		a.faceUnlock(), a.faceAsk(), a.faceWaive(), a.faceLog(), a.faceLicences())
	return command
}

func faceText(face lwe.Face) string {
	return screen.Join(", ", screen.Count(face.Photos, "photo", "photos"), when(face.Since), screen.If(face.SignedBy != "", "signed by "+face.SignedBy))
}

func (a *app) printFaces(list lwe.FaceList) {
	if list.Mine == nil {
		a.out.Line("Your face is not registered. To do that: lwe face enroll me.face --camera, then lwe face add me.face")
	} else {
		a.out.Line("Your face is registered: %s.", faceText(*list.Mine))
	}
	a.out.Section("Who has it", list.SharedWith)
	var others screen.Table
	for _, face := range list.Others {
		others.Row(face.Address, faceText(face))
	}
	a.out.Titled("You can protect files for", &others)
}

func (a *app) faceEnroll() *cobra.Command {
	var camera, consent bool
	var person string
	command := &cobra.Command{
		Use:   "enroll FACEFILE [PHOTO...]",
		Short: "Make a facial data file from a few photos or the camera",
		Long: `Makes a facial data file from about three photos of one person, or from the
camera. The file holds numbers and no photo. It needs no account, unless you
are a registration point that signs the file for someone, with --for.`,
		Example: `  lwe face enroll me.face one.jpg two.jpg three.jpg
  lwe face enroll bob.face --camera --for bob@example.org --consent`,
		Args: cobra.MatchAll(asInUse, func(_ *cobra.Command, args []string) error {
			switch {
			case camera == (len(args) > 1):
				return errors.New("give either photos or --camera")
			case consent && person == "":
				return errors.New("--consent is for someone else's; name them with --for")
			}
			return nil
		}),
	}
	enroll := func(ctx context.Context, args []string) error {
		data, err := a.enrol(ctx, args[1:])
		if err == nil && person != "" {
			err = a.engine.SignFace(data, person)
		}
		if err == nil {
			err = lwe.WriteFaceFile(args[0], data)
		}
		if err != nil {
			return err
		}
		if data.Photos() < len(poses) {
			a.notes.Line("Warning: three photos that differ a little make the check more reliable.")
		}
		a.say(written{args[0]}, "Wrote %s from %s. To use it: lwe face add %[1]s", args[0], screen.Count(data.Photos(), "photo", "photos"))
		return nil
	}
	command.RunE = func(c *cobra.Command, args []string) error {
		if person == "" {
			return a.homeless(enroll)(c, args)
		}
		return a.atHome(func(ctx context.Context, args []string) error {
			if !consent && (!a.hasTerminal() || !a.agrees(ctx, fmt.Sprintf("%q\nHas %s agreed to this?", lwe.FaceConsent, person))) {
				return fmt.Errorf("%s has to agree to this first: %q\nOnce they have, add --consent", person, lwe.FaceConsent)
			}
			return enroll(ctx, args)
		})(c, args)
	}
	command.Flags().BoolVar(&camera, "camera", false, "take three photos with the camera")
	command.Flags().StringVar(&person, "for", "", "sign that it is the face of the person with this `ADDRESS`")
	command.Flags().BoolVar(&consent, "consent", false, "that person has agreed to be registered")
	return command
}

var poses = []string{"Look straight at the camera.", "Turn your head a little to one side.", "And a little to the other."}

// enrol makes facial data from photos, or from the camera if there are none.
func (a *app) enrol(ctx context.Context, photos []string) (*biometric.Data, error) {
	if len(photos) > biometric.MaxPhotos {
		return nil, fmt.Errorf("there are %d photos; use at most %d, and three are enough", len(photos), biometric.MaxPhotos)
	}
	var faces []biometric.Face
	var err error
	if len(photos) == 0 {
		photos = []string{"the first photo", "the second photo", "the third photo"}
		faces, err = a.photograph(ctx, poses)
	} else {
		for _, photo := range photos {
			face, failure := lwe.ReadFace(photo)
			faces, err = append(faces, face), errors.Join(err, failure)
		}
	}
	if err != nil {
		return nil, err
	}
	data, err := biometric.Enrol(faces...)
	if stranger, ok := errors.AsType[*biometric.StrangerError](err); ok {
		return nil, fmt.Errorf("%s cannot be used: %w", photos[stranger.Index], err)
	}
	return data, err
}

// photograph takes a photo for each pose.
func (a *app) photograph(ctx context.Context, poses []string) ([]biometric.Face, error) {
	const framesToMove = 15
	camera, err := lwe.OpenCamera()
	if err != nil {
		return nil, err
	}
	defer camera.Close()
	faces := make([]biometric.Face, len(poses))
	for i, pose := range poses {
		a.notes.Line("%s", pose)
		for range min(i, 1) * framesToMove {
			if _, err := camera.Frame(ctx); err != nil {
				return nil, err
			}
		}
		if faces[i], err = biometric.Capture(ctx, camera, nil); err != nil {
			return nil, err
		}
	}
	return faces, nil
}

func (a *app) faceVerify() *cobra.Command {
	return &cobra.Command{
		Use:   "verify FACEFILE [PHOTO]",
		Short: "Check whether a photo shows the person of a facial data file",
		Long: `Exits with 0 only if the photo, or else the camera, shows the enrolled person.
It needs no account, and opens nothing.`,
		Example: "  lwe face verify me.face today.jpg\n  lwe face verify me.face",
		Args:    asInUse,
		RunE: a.homeless(func(ctx context.Context, args []string) error {
			data, err := lwe.ReadFaceFile(args[0])
			if err != nil {
				return err
			}
			faces := make([]biometric.Face, 1)
			if len(args) > 1 {
				faces[0], err = lwe.ReadFace(args[1])
			} else {
				faces, err = a.photograph(ctx, poses[:1])
			}
			if err != nil {
				return err
			}
			match := data.Verify(faces[0])
			figures := fmt.Sprintf("distance %.3f, limit %.3f", match.Distance, biometric.Threshold)
			if match.Same {
				a.say(match, "It is the same person (%s).", figures)
				return nil
			}
			a.show(match, func() {})
			return fmt.Errorf("it is not the person of %s (%s); if it should be, try a sharp photo from the front, in good light", args[0], figures)
		}),
	}
}

func (a *app) faceAdd() *cobra.Command {
	return &cobra.Command{
		Use:   "add FACEFILE",
		Short: "Register your face, or keep a colleague's signed facial data",
		Long: `Keeps a facial data file in place of any that its person had. A file that names
nobody is taken for your own. By adding your own you say:

` + wrapped(lwe.FaceConsent),
		Example: "  lwe face add me.face\n  lwe face add bob.face",
		Args:    asInUse,
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			data, err := lwe.ReadFaceFile(args[0])
			if err != nil {
				return err
			}
			face, err := a.engine.AddFace(data)
			if err != nil {
				return fmt.Errorf("%s was not added: %w", args[0], err)
			}
			if data.Person == "" {
				a.notes.Line("%s names nobody, so it is taken for your own face. If it is a colleague's, undo that with: lwe face delete", args[0])
			}
			a.say(face, "Registered the face of %s: %s.", face.Address, faceText(face))
			a.send(ctx)
			return nil
		}),
	}
}

// wrapped breaks a paragraph for a help text.
func wrapped(paragraph string) string {
	lines := []string{" "}
	for _, word := range strings.Fields(paragraph) {
		if len(lines[len(lines)-1])+len(word) > 76 {
			lines = append(lines, " ")
		}
		lines[len(lines)-1] += " " + word
	}
	return strings.Join(lines, "\n")
}

// changeFaces changes the home's facial data, sends what follows from that, and says done.
func (a *app) changeFaces(done string, change func(args []string) error) runE {
	return a.atHome(func(ctx context.Context, args []string) error {
		if err := change(args); err != nil {
			return err
		}
		list, err := a.engine.Faces()
		if err != nil {
			return err
		}
		a.say(list, "%s", done)
		a.send(ctx)
		return nil
	})
}

func (a *app) faceShare() *cobra.Command {
	return &cobra.Command{
		Use:     "share ADDRESS...",
		Short:   "Send your facial data to people who protect files for you",
		Long:    "Sends your facial data, always encrypted. Someone whose key is not known yet is\ninvited first.",
		Example: "  lwe face share ann@example.org",
		Args:    asInUse,
		RunE: a.changeFaces("Your facial data goes to them as soon as it can be encrypted.",
			func(args []string) error { return a.engine.ShareFace(splitAddresses(args...)...) }),
	}
}

func (a *app) faceDelete() *cobra.Command {
	return &cobra.Command{
		Use:   "delete [ADDRESS]",
		Short: "Delete your facial data, or your copy of someone else's",
		Long: `Deletes facial data from this home. If it is your own, the LWE of everyone who
is known to have it deletes it too. Files that are protected already still open.`,
		Example: "  lwe face delete\n  lwe face delete bob@example.org",
		Args:    asInUse,
		RunE: a.changeFaces("The facial data is deleted.",
			func(args []string) error { return a.engine.DeleteFace(strings.Join(args, "")) }),
	}
}

func (a *app) faceLog() *cobra.Command {
	return &cobra.Command{
		Use:     "log",
		Short:   "List the face checks on this computer",
		Long:    "Lists each face check, and each time that something was opened without one.",
		Example: "  lwe face log",
		Args:    asInUse,
		RunE: a.atHome(func(context.Context, []string) error {
			list, err := a.engine.Faces()
			if err != nil {
				return err
			}
			a.show(list.Log, func() {
				table := screen.Table{Header: []string{"WHEN", "WHAT", "RESULT"}}
				for _, check := range list.Log {
					table.Row(when(check.At), check.What, check.Result)
				}
				if a.out.Table(&table); len(list.Log) == 0 {
					a.out.Line("There has been no face check.")
				}
			})
			return nil
		}),
	}
}

func (a *app) faceLicences() *cobra.Command {
	return &cobra.Command{
		Use:     "licences",
		Short:   "Show where the face check's networks come from",
		Long:    "Shows the origins and licences of the weights that are built into LWE.",
		Example: "  lwe face licences",
		Args:    asInUse,
		RunE: a.homeless(func(context.Context, []string) error {
			a.show(map[string]string{"licences": biometric.Licences()}, func() { a.out.Text("", biometric.Licences()) })
			return nil
		}),
	}
}
