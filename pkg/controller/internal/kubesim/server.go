// Package kubesim is a deterministic model of one Kubernetes namespace on a virtual clock.
package kubesim

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/simclock"
)

// Object is a resource of any kind. One that is stored is never edited, only replaced.
type Object interface {
	metav1.Object
	runtime.Object
}

// Kind names an object's type.
func Kind(object Object) string { return reflect.TypeOf(object).Elem().Name() }

// Store holds objects in the order of their creation.
type Store struct{ objects []Object }

// All returns every object.
func (s *Store) All() []Object { return slices.Clone(s.objects) }

// List returns the objects of one kind.
func List[T Object](s *Store) (all []T) {
	for _, object := range s.objects {
		if typed, ok := object.(T); ok {
			all = append(all, typed)
		}
	}
	return all
}

// Get returns the object of one kind and name, or nil.
func Get[T Object](s *Store, name string) (none T) {
	for _, object := range s.objects {
		if typed, ok := object.(T); ok && object.GetName() == name {
			return typed
		}
	}
	return none
}

func (s *Store) index(like Object) int {
	return slices.IndexFunc(s.objects, func(object Object) bool {
		return reflect.TypeOf(object) == reflect.TypeOf(like) && object.GetName() == like.GetName()
	})
}

// Change is an event of a watch. Before is nil for a creation. The After of a removal is the object's last state.
type Change struct {
	Before, After Object
	Removed       bool
}

func (s *Store) apply(change Change) {
	switch i := s.index(change.After); {
	case change.Removed:
		s.objects = slices.Delete(s.objects, i, i+1)
	case i < 0:
		s.objects = append(s.objects, change.After)
	default:
		s.objects[i] = change.After
	}
}

// Server is the API server.
type Server struct {
	// OpenNode names the node to which new pods go.
	OpenNode string

	Store
	clock    *simclock.Clock
	random   *rand.Rand
	version  int
	watchers []func(Change)

	terminating, syncDue bool
}

// NewServer returns an empty namespace in which the built-in controllers are at work.
func NewServer(clock *simclock.Clock, random *rand.Rand) *Server {
	return &Server{clock: clock, random: random}
}

// Watch has the watcher called at each change. It must not write.
func (s *Server) Watch(watcher func(Change)) { s.watchers = append(s.watchers, watcher) }

func (s *Server) upTo(limit time.Duration) time.Duration {
	return time.Duration(s.random.Int64N(int64(limit)))
}

func (s *Server) commit(before, after Object) {
	s.version++
	after.SetResourceVersion(strconv.Itoa(s.version))
	change := Change{Before: before, After: after, Removed: after.GetDeletionTimestamp() != nil && len(after.GetFinalizers()) == 0}
	s.apply(change)
	for _, watcher := range s.watchers {
		watcher(change)
	}
	s.syncSoon()
}

func resourceOf(object Object) schema.GroupResource {
	return schema.GroupResource{Resource: Kind(object)}
}

func copyOf[T Object](object T) T { return object.DeepCopyObject().(T) }

// Create stores a copy of the object.
func (s *Server) Create(object Object) error {
	if s.terminating {
		err := apierrors.NewForbidden(resourceOf(object), object.GetName(), errors.New("the namespace is being terminated"))
		err.ErrStatus.Details.Causes = []metav1.StatusCause{{Type: corev1.NamespaceTerminatingCause}}
		return err
	}
	if s.index(object) >= 0 {
		return apierrors.NewAlreadyExists(resourceOf(object), object.GetName())
	}
	object = copyOf(object)
	object.SetUID(types.UID(fmt.Sprint("uid-", s.version+1)))
	object.SetGeneration(1)
	object.SetCreationTimestamp(metav1.NewTime(s.clock.Now()))
	s.commit(nil, object)
	return nil
}

// live returns the stored state of this very object.
func (s *Server) live(object Object) (Object, error) {
	i := s.index(object)
	switch {
	case i < 0:
		return nil, apierrors.NewNotFound(resourceOf(object), object.GetName())
	case s.objects[i].GetUID() != object.GetUID():
		return nil, apierrors.NewConflict(resourceOf(object), object.GetName(), errors.New("its UID is another"))
	}
	return s.objects[i], nil
}

// Patch edits a copy of the stored state of this very object, and stores it if edit reports a change.
func Patch[T Object](s *Server, object T, edit func(T) bool) (T, error) {
	before, err := s.live(object)
	if err != nil {
		var none T
		return none, err
	}
	after := copyOf(before).(T)
	if edit(after) {
		if deployment, is := Object(after).(*appsv1.Deployment); is && !reflect.DeepEqual(deployment.Spec, Object(before).(*appsv1.Deployment).Spec) {
			deployment.Generation++
		}
		s.commit(before, after)
	}
	return after, nil
}

// Update is Patch with optimistic locking.
func Update[T Object](s *Server, object T, edit func(T) bool) (T, error) {
	if live, err := s.live(object); err == nil && live.GetResourceVersion() != object.GetResourceVersion() {
		var none T
		return none, apierrors.NewConflict(resourceOf(object), object.GetName(), errors.New("the object has been modified"))
	}
	return Patch(s, object, edit)
}

// Delete deletes this very object. It stays for as long as it has finalizers.
func (s *Server) Delete(object Object, foreground bool) error {
	_, err := Patch(s, object, func(object Object) bool {
		if object.GetDeletionTimestamp() != nil {
			return false
		}
		object.SetDeletionTimestamp(new(metav1.NewTime(s.clock.Now()).Rfc3339Copy()))
		object.SetGeneration(object.GetGeneration() + 1)
		if foreground {
			object.SetFinalizers(append(object.GetFinalizers(), metav1.FinalizerDeleteDependents))
		}
		return true
	})
	return err
}

// Wipe removes every object at once, as the loss of the Kubernetes cluster does.
func (s *Server) Wipe() {
	for _, before := range s.All() {
		after := copyOf(before)
		after.SetDeletionTimestamp(new(metav1.NewTime(s.clock.Now())))
		after.SetFinalizers(nil)
		s.commit(before, after)
	}
}

// DropFinalizer removes a finalizer, if the object still exists and has it.
func (s *Server) DropFinalizer(object Object, finalizer string) {
	_, _ = Patch(s, object, func(object Object) bool {
		had := slices.Contains(object.GetFinalizers(), finalizer)
		object.SetFinalizers(slices.DeleteFunc(object.GetFinalizers(), func(name string) bool { return name == finalizer }))
		return had
	})
}
